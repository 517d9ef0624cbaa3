package io.logmill.server;

import io.logmill.runtime.Pipelines;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Starts the pipelines before the web server takes requests, and stops them after it has answered its last. */
@Component
final class PipelinesLifecycle implements SmartLifecycle {
    private final Pipelines pipelines;
    private volatile boolean running;

    PipelinesLifecycle(Pipelines pipelines) {
        this.pipelines = pipelines;
    }

    @Override
    public int getPhase() {
        return WebServerApplicationContext.START_STOP_LIFECYCLE_PHASE - 1;
    }

    @Override
    public void start() {
        pipelines.start();
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        pipelines.close();
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
