package io.logmill.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.concurrent.Daemons;
import io.logmill.testing.PackagedService;
import io.logmill.testing.Service;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Keeps asking the instances for upkeep, because many of their processes die before their first scheduled run. */
final class SoakUpkeep implements AutoCloseable {
    /** A sink's {@code compact.after}. */
    static final Duration QUIET = Duration.ofSeconds(2);

    private static final Duration PAUSE = Duration.ofSeconds(6);

    private final String pipeline;
    private final List<PackagedService> instances;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(Daemons.named("upkeep"));
    private int turn;

    SoakUpkeep(String pipeline, List<PackagedService> instances) {
        this.pipeline = pipeline;
        this.instances = instances;
    }

    void start() {
        thread.scheduleWithFixedDelay(this::askNext, 0, PAUSE.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Any reply will do, since a store may be down. */
    private void askNext() {
        try {
            maintain(instances.get(turn++ % instances.size()));
        } catch (IllegalStateException instanceIsDown) {
            // The other instance has the next turn.
        }
    }

    private Service.Reply maintain(Service instance) {
        return instance.post(pipeline + "/maintain", "");
    }

    /** Runs upkeep until it succeeds in every sink and finds nothing to merge, although every partition is quiet. */
    void settle() {
        close();
        await().atMost(Duration.ofMinutes(3))
                .pollDelay(QUIET)
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(
                        () -> assertThat(maintain(instances.get(0)).expect(200).body())
                                .doesNotContain("merge_files"));
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
