package io.logmill.sink;

import io.logmill.api.BatchHandler;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.sink.SinkDefinition;
import io.logmill.config.sink.SinkKeys;
import io.logmill.config.yaml.ConfigException;
import io.logmill.delivery.Sink;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.RowBatch;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that differs between kinds of sinks. No code outside a sink's own package asks which kind it has. */
public interface SinkType<D extends SinkDefinition> extends SinkKeys {
    Class<D> definitionClass();

    /** Creates the sink without connecting to its store. Throws {@link ConfigException} if the sink does not fit the pipeline. */
    Sink open(D definition, Pipeline pipeline, SinkResources resources);

    /** Throws {@link ConfigException} if an edited sink could not take over from a running one. It never waits for a store. */
    default void checkChange(Sink running, D edited, Pipeline editedPipeline) {}

    /** Looks up the table's columns in the store. Returns null if the store takes whatever columns the pipeline has. */
    default @Nullable StoreSchema lookUp(D definition, PipelineDefinition pipeline, StoreSchema.Source source) {
        return null;
    }

    /**
     * The statement that makes the sink's table known to a query engine.
     *
     * @param tableName for a sink that names no table itself
     */
    String ddl(D definition, Pipeline pipeline, String tableName, BatchHandler<String> warnings)
            throws IOException, InterruptedException;

    /**
     * Reads the rows of a table of this kind, if the location names such a table rather than a plain folder of data files.
     *
     * @param sinks the sinks of a pipeline, which may say where the table is
     * @return whether the location named such a table
     */
    default boolean readTable(
            String location, List<SinkDefinition> sinks, BatchHandler<RowBatch> rows, BatchHandler<String> warnings)
            throws IOException {
        return false;
    }
}
