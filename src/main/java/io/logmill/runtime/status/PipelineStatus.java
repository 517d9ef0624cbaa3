package io.logmill.runtime.status;

import io.logmill.config.yaml.EnvironmentValues;
import io.logmill.delivery.MeteredSink;
import io.logmill.delivery.lanes.Destination;
import io.logmill.delivery.lanes.Lane;
import io.logmill.pipeline.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's state and its counts since the process started.
 *
 * @param state {@code running}; {@code degraded} while there is a problem; {@code waiting} while it cannot be loaded yet
 * @param engines the regex engine that runs each of the parser's patterns
 */
public record PipelineStatus(
        String name,
        String state,
        List<String> problems,
        List<ColumnStatus> columns,
        List<String> engines,
        Map<String, Long> counts,
        long spoolBytes,
        List<SinkStatus> sinks) {

    public PipelineStatus {
        problems = problems.stream().map(EnvironmentValues::hide).toList();
    }

    public record ColumnStatus(String name, String type, boolean required) {}

    /**
     * One sink.
     *
     * @param lag requests and Kafka messages that it has not committed
     * @param upkeep null if it has none
     */
    public record SinkStatus(
            String name,
            String type,
            String target,
            boolean healthy,
            @Nullable String problem,
            long lag,
            long rowsWritten,
            long duplicateRows,
            long expiredRows,
            long filteredRows,
            @Nullable UpkeepStatus upkeep) {
        public SinkStatus {
            target = EnvironmentValues.hide(target);
            problem = problem == null ? null : EnvironmentValues.hide(problem);
        }
    }

    /**
     * How the last run of a sink's upkeep went.
     *
     * @param problem null unless it keeps failing
     */
    public record UpkeepStatus(
            @Nullable String lastRun,
            String summary,
            @Nullable String problem) {}

    public static PipelineStatus waiting(String name, List<String> problems, long spoolBytes) {
        return new PipelineStatus(name, "waiting", problems, List.of(), List.of(), Map.of(), spoolBytes, List.of());
    }

    public static PipelineStatus of(
            Destination destination,
            Function<String, @Nullable UpkeepStatus> upkeepOf,
            List<String> otherProblems,
            long spoolBytes) {
        List<String> problems = new ArrayList<>(otherProblems);
        List<SinkStatus> sinks = new ArrayList<>();
        for (Lane lane : destination.lanes()) {
            MeteredSink sink = lane.sink();
            String problem = lane.problem();
            UpkeepStatus upkeep = upkeepOf.apply(sink.name());
            sinks.add(new SinkStatus(
                    sink.name(),
                    sink.sink().type(),
                    sink.sink().target(),
                    problem == null,
                    problem,
                    lane.lag(),
                    sink.metrics().rowsWritten(),
                    sink.metrics().duplicateRows(),
                    sink.metrics().expiredRows(),
                    sink.metrics().filteredRows(),
                    upkeep));
            if (problem != null) {
                problems.add("Sink " + sink.name() + ": " + problem);
            }
            if (upkeep != null && upkeep.problem() != null) {
                problems.add("Sink " + sink.name() + ": its upkeep keeps failing. " + upkeep.problem());
            }
            Optional.ofNullable(sink.sink().notice())
                    .ifPresent(notice -> problems.add("Sink " + sink.name() + ": " + notice));
        }
        Map<String, Long> counts = new LinkedHashMap<>();
        counts.put("records", 0L);
        for (Outcome outcome : Outcome.values()) {
            long count = destination.metrics().records(outcome);
            counts.put(outcome.code(), count);
            counts.merge("records", count, Long::sum);
        }
        counts.put("dead_letters", destination.metrics().deadLetters());
        if (destination.pipeline().definition().filter() != null) {
            counts.put("filtered", destination.metrics().filteredRows());
            counts.put("filtered_for_null", destination.metrics().filteredForNull());
        }
        problems.addAll(destination.metrics().fieldProblems());
        List<ColumnStatus> columns = destination.pipeline().schema().columns().stream()
                .map(column -> new ColumnStatus(column.name(), column.type().toString(), column.required()))
                .toList();
        return new PipelineStatus(
                destination.pipeline().name(),
                problems.isEmpty() ? "running" : "degraded",
                problems,
                columns,
                destination.pipeline().engines(),
                counts,
                spoolBytes,
                sinks);
    }
}
