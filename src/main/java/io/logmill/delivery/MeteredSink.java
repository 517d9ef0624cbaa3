package io.logmill.delivery;

import io.logmill.delivery.metrics.PipelineMetrics;
import io.logmill.delivery.metrics.SinkMetrics;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.RowSelection;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A sink with the counts of what it has committed.
 *
 * @param selection null if the sink takes all rows and columns
 */
public record MeteredSink(
        Sink sink, SinkMetrics metrics, @Nullable RowSelection selection) {
    public static MeteredSink of(Sink sink, Pipeline pipeline, PipelineMetrics metrics) {
        return new MeteredSink(sink, metrics.forSink(sink.name()), RowSelection.of(pipeline, sink.name()));
    }

    /** Like {@link Sink#claim}, but the writer takes the pipeline's whole rows and applies the sink's selection itself. */
    public SinkWriter claim(StreamGroup group, Collection<String> streams, Runnable onPressure) throws IOException {
        SinkWriter writer = sink.claim(group, streams, onPressure);
        return selection == null ? writer : new SelectingWriter(writer, selection, metrics);
    }

    public String name() {
        return sink.name();
    }

    /** Commits with one of the sink's writers, and counts what that added. */
    public SinkWriter.Committed commit(SinkWriter writer, Map<String, Long> positions) throws IOException {
        long start = System.nanoTime();
        SinkWriter.Committed committed = writer.commit(positions);
        metrics.committed(committed, Duration.ofNanos(System.nanoTime() - start));
        return committed;
    }
}
