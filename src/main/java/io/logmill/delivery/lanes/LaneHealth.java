package io.logmill.delivery.lanes;

import io.logmill.concurrent.BackOff;
import io.logmill.concurrent.Deadline;
import io.logmill.delivery.Failures;
import io.logmill.delivery.MeteredSink;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tracks whether a lane works, for operators and for the lane's own retries. Any thread may read it, but only the lane updates it. */
final class LaneHealth {
    private static final Logger LOG = LoggerFactory.getLogger(LaneHealth.class);

    private final String pipeline;
    private final MeteredSink sink;
    private final BackOff backOff = new BackOff(Duration.ofMillis(200), Duration.ofSeconds(5));
    private volatile @Nullable String failure;
    private volatile boolean isBusy;
    private volatile long lastStepNanos;

    LaneHealth(String pipeline, MeteredSink sink) {
        this.pipeline = pipeline;
        this.sink = sink;
    }

    void stepped() {
        lastStepNanos = System.nanoTime();
        isBusy = true;
    }

    void rested() {
        isBusy = false;
    }

    /** Returns how long the lane has been in its current call, or 0 while the lane is idle. */
    long silentSeconds() {
        return isBusy ? TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - lastStepNanos) : 0;
    }

    /** Records a failure, and returns when to try again. */
    Deadline failed(Throwable cause) {
        String description = Failures.describe(cause);
        sink.metrics().retried();
        if (!description.equals(failure)) {
            boolean unforeseen = !(cause instanceof IOException);
            LOG.warn(
                    "Pipeline {}: sink {} failed and will be retried: {}",
                    pipeline,
                    sink.name(),
                    description,
                    unforeseen ? cause : null);
        }
        failure = description;
        return backOff.failed();
    }

    boolean hasFailed() {
        return failure != null;
    }

    void recovered() {
        if (failure != null) {
            LOG.info("Pipeline {}: sink {} works again", pipeline, sink.name());
        }
        failure = null;
        backOff.succeeded();
    }

    @Nullable
    String problem() {
        String known = failure;
        long seconds = silentSeconds();
        return known == null && seconds >= 60 ? "The store has been busy or silent for " + seconds + " s" : known;
    }
}
