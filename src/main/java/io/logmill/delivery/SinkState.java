package io.logmill.delivery;

import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A sink in use, with the health and lag of all the streams that flow into it. */
public final class SinkState {
    private final Sink sink;
    private final SinkMetrics metrics;
    private final LatestRows latestRows = new LatestRows();
    private final Set<Lane> lanes = ConcurrentHashMap.newKeySet();

    public SinkState(Sink sink, SinkMetrics metrics) {
        this.sink = sink;
        this.metrics = metrics;
    }

    public String name() {
        return sink.name();
    }

    public Sink sink() {
        return sink;
    }

    public SinkMetrics metrics() {
        return metrics;
    }

    public LatestRows latestRows() {
        return latestRows;
    }

    /** Why a stream cannot be written, or null if all can. */
    public @Nullable String problem() {
        return lanes.stream()
                .map(Lane::problem)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Requests and Kafka messages that are not committed yet. */
    public long lag() {
        return lanes.stream().mapToLong(Lane::lag).sum();
    }

    void attach(Lane lane) {
        lanes.add(lane);
    }

    void detach(Lane lane) {
        lanes.remove(lane);
    }
}
