package io.logmill.delivery;

import io.logmill.pipeline.Pipeline;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One version of a pipeline with its sinks: all that a source needs to deliver to it.
 *
 * @param handover the memory for parsed batches that wait for their sinks
 */
public record Route(Pipeline pipeline, List<SinkState> sinks, PipelineMetrics metrics, MemoryBudget handover) {
    /** What keeps the sinks from committing, as far as is known. */
    public String describeDelay() {
        String problems = sinks.stream()
                .filter(sink -> sink.problem() != null)
                .map(sink -> "Sink " + sink.name() + ": " + sink.problem())
                .collect(Collectors.joining(" "));
        return problems.isEmpty() ? "The sinks have not caught up yet." : problems;
    }
}
