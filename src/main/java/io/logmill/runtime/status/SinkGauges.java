package io.logmill.runtime.status;

import io.logmill.delivery.lanes.Lane;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A pipeline's gauges for each sink. They are kept across reloads, because a scrape fails if it reads a gauge that is being replaced. */
public final class SinkGauges {
    private final String pipeline;
    private final MeterRegistry registry;
    private final Map<String, Shown> shown = new HashMap<>();

    private final class Shown {
        final List<Meter> gauges;
        volatile Lane state;

        Shown(Lane first) {
            this.state = first;
            Tags tags = Tags.of("pipeline", pipeline, "sink", first.name());
            this.gauges = List.of(
                    Gauge.builder("logmill.sink.lag", () -> state.lag())
                            .description("Requests and Kafka messages that the sink has not committed")
                            .tags(tags)
                            .register(registry),
                    Gauge.builder("logmill.sink.up", () -> state.problem() == null ? 1 : 0)
                            .description("1 while the sink works")
                            .tags(tags)
                            .register(registry));
        }
    }

    public SinkGauges(String pipeline, MeterRegistry registry) {
        this.pipeline = pipeline;
        this.registry = registry;
    }

    public void show(List<Lane> sinks) {
        for (Lane sink : sinks) {
            shown.computeIfAbsent(sink.name(), name -> new Shown(sink)).state = sink;
        }
        shown.values().stream()
                .filter(old -> !sinks.contains(old.state))
                .forEach(old -> old.gauges.forEach(registry::remove));
        shown.values().removeIf(old -> !sinks.contains(old.state));
    }
}
