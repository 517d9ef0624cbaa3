package io.logmill.runtime.assembly;

import io.logmill.config.PipelineDefinition;
import io.logmill.config.sink.SinkDefinition;
import io.logmill.delivery.MeteredSink;
import io.logmill.delivery.Sink;
import io.logmill.pipeline.Pipeline;
import io.logmill.sink.SinkResources;
import io.logmill.sink.TypedSink;
import io.logmill.sink.files.FileSinkDefinition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes the sinks of a pipeline. Nothing is opened until a stream is written. */
public final class Sinks {
    private static final String DEFAULT_NAME = "files";

    private Sinks() {}

    /** The pipeline's own sinks, or else Parquet in the data folder. */
    public static List<SinkDefinition> definitions(PipelineDefinition pipeline, Path dataFolder) {
        return pipeline.sinks().isEmpty()
                ? List.of(FileSinkDefinition.plain(
                        DEFAULT_NAME, pipeline.location(), defaultTable(pipeline.name(), dataFolder)))
                : pipeline.sinks();
    }

    public static String defaultTable(String pipeline, Path dataFolder) {
        return dataFolder.resolve("tables").resolve(pipeline).toAbsolutePath().toString();
    }

    /** Throws {@link ConfigException} if a sink does not fit the pipeline or another sink. */
    public static List<Sink> create(Pipeline pipeline, SinkResources resources) {
        List<Sink> sinks = new ArrayList<>();
        Map<String, String> sinkOfTable = new HashMap<>();
        for (SinkDefinition definition : definitions(pipeline.definition(), resources.dataFolder())) {
            Sink sink = TypedSink.of(definition).open(pipeline, resources);
            String other = sink.keepsPositionsInStore() ? sinkOfTable.put(sink.store(), sink.name()) : null;
            if (other != null) {
                throw definition
                        .location()
                        .error("the sinks " + other + " and " + sink.name()
                                + " have the same path or table. Give each its own.");
            }
            sinks.add(sink);
        }
        return sinks;
    }

    /** Throws {@link ConfigException} if a sink of the edited pipeline could not take over from a running sink. */
    public static void checkChange(List<MeteredSink> running, Pipeline edited, Path dataFolder) {
        for (SinkDefinition definition : definitions(edited.definition(), dataFolder)) {
            running.forEach(before -> TypedSink.of(definition).checkChange(before.sink(), edited));
        }
    }
}
