package io.logmill.runtime.kafka;

import io.logmill.concurrent.Deadline;
import io.logmill.delivery.Failures;
import io.logmill.intake.RefusedException;
import io.logmill.source.StreamSource;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a pipeline's Kafka source running: one that cannot start, or has died, is started again. */
public final class KafkaSupervisor {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaSupervisor.class);

    private final Supplier<StreamSource> starter;
    private volatile @Nullable StreamSource source;
    private volatile @Nullable String notRunning;
    private final CompletableFuture<Void> startedOrStopped = new CompletableFuture<>();
    private volatile boolean stopped;
    private Deadline nextStart = Deadline.after(Duration.ZERO);

    public KafkaSupervisor(Supplier<StreamSource> starter) {
        this.starter = starter;
    }

    public synchronized void ensureRunning() {
        StreamSource current = source;
        if (stopped || (current != null && current.isRunning()) || !nextStart.hasPassed()) {
            return;
        }
        nextStart = Deadline.after(Duration.ofSeconds(2));
        source = null;
        if (current != null) {
            current.stop();
        }
        try {
            source = starter.get();
            startedOrStopped.complete(null);
        } catch (RuntimeException e) {
            // A Kafka client cannot be created while none of the brokers' names resolves.
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            String description = "The Kafka consumer cannot start: " + Failures.describe(cause);
            if (!description.equals(notRunning)) {
                LOG.error("{}", description);
            }
            notRunning = description;
        }
    }

    public StreamSource.Flush requestFlush(Deadline toStart) throws RefusedException {
        toStart.await(startedOrStopped);
        StreamSource current = source;
        if (current == null) {
            throw RefusedException.unavailable(
                    Objects.requireNonNullElse(notRunning, "The Kafka consumer has not started yet."));
        }
        return current.requestFlush();
    }

    @Nullable
    public String problem() {
        StreamSource current = source;
        return current == null ? notRunning : current.problem();
    }

    public synchronized void stop() {
        stopped = true;
        startedOrStopped.complete(null);
        StreamSource current = source;
        if (current != null) {
            current.stop();
        }
    }
}
