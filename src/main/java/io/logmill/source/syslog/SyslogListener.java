package io.logmill.source.syslog;

import io.logmill.concurrent.Deadline;
import io.logmill.config.SyslogDefinition;
import io.logmill.intake.Limits;
import io.logmill.intake.RefusedException;
import io.logmill.intake.Request;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a pipeline's syslog ports open across its versions, so that a reload closes no connection. It costs nothing if there are
 * no ports.
 */
public final class SyslogListener {
    private final Function<SyslogDefinition, OpenPorts> opener;
    private volatile @Nullable OpenPorts ports;
    private boolean isClosed;

    public interface Store {
        /** Stores a batch durably, whole or not at all. */
        void store(Request batch) throws IOException;
    }

    public SyslogListener(
            String pipeline, SyslogHost host, Limits limits, Clock clock, MeterRegistry registry, Store store) {
        this.opener = definition -> {
            SyslogMetrics metrics = new SyslogMetrics(pipeline, registry);
            return new OpenPorts(
                    pipeline,
                    definition,
                    host,
                    limits,
                    metrics,
                    new MessageQueue(pipeline, store, limits, clock, metrics));
        };
    }

    /** Listens as the definition says, or not at all. It returns false while a port cannot be opened. */
    public synchronized boolean follow(@Nullable SyslogDefinition definition) {
        OpenPorts open = ports;
        if (definition == null || isClosed) {
            if (open != null) {
                open.close();
            }
            ports = null;
            return true;
        }
        open = open == null ? opener.apply(definition) : open;
        ports = open;
        open.follow(definition);
        return open.areAllOpen();
    }

    /** Returns once every message that has been read is stored. */
    public void awaitStored(Deadline deadline) throws RefusedException {
        OpenPorts open = ports;
        if (open != null && !open.queue().awaitStored(deadline)) {
            throw RefusedException.unavailable(
                    Objects.requireNonNullElse(open.queue().problem(), "Syslog messages were not stored in time."));
        }
    }

    public List<String> problems() {
        OpenPorts open = ports;
        return open == null ? List.of() : open.problems();
    }

    public synchronized void close() {
        isClosed = true;
        follow(null);
    }
}
