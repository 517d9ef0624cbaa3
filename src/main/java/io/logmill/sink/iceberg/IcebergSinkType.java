package io.logmill.sink.iceberg;

import io.logmill.api.BatchHandler;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.sink.SinkDefinition;
import io.logmill.delivery.Sink;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.RowBatch;
import io.logmill.sink.SinkResources;
import io.logmill.sink.SinkType;
import io.logmill.sink.StoreSchema;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sinks of {@code type: iceberg}. */
public final class IcebergSinkType implements SinkType<IcebergSinkDefinition> {
    static final String TYPE = "iceberg";

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public Class<IcebergSinkDefinition> definitionClass() {
        return IcebergSinkDefinition.class;
    }

    @Override
    public IcebergSinkDefinition read(Entry entry) {
        return IcebergSinkKeys.read(entry);
    }

    @Override
    public Sink open(IcebergSinkDefinition definition, Pipeline pipeline, SinkResources resources) {
        return new IcebergSink(definition, pipeline, resources);
    }

    /** Checks an edit against the table of a running sink. A table that no sink is writing is checked when it is opened instead. */
    @Override
    public void checkChange(Sink running, IcebergSinkDefinition edited, Pipeline editedPipeline) {
        if (running instanceof IcebergSink before && before.store().equals(edited.store())) {
            String misfit = before.findMisfit(editedPipeline.schema());
            if (misfit != null) {
                throw edited.location().error(misfit);
            }
        }
    }

    /**
     * Asks the catalog for the columns only if the pipeline lists none. It also checks the table's time partition if the sink has
     * time limits but lists no partitions.
     */
    @Override
    public @Nullable StoreSchema lookUp(
            IcebergSinkDefinition definition, PipelineDefinition pipeline, StoreSchema.Source source) {
        if (definition.limits().isSet() && definition.partitionBy().isEmpty()) {
            TableColumns.requireTimePartition(definition);
        }
        return pipeline.storedColumns().isEmpty() ? TableColumns.lookUp(definition, pipeline, source) : null;
    }

    @Override
    public String ddl(
            IcebergSinkDefinition definition, Pipeline pipeline, String tableName, BatchHandler<String> warnings) {
        return SparkDdl.of(definition, pipeline.schema());
    }

    @Override
    public boolean readTable(
            String location, List<SinkDefinition> sinks, BatchHandler<RowBatch> rows, BatchHandler<String> warnings)
            throws IOException {
        List<IcebergSinkDefinition> own = sinks.stream()
                .filter(IcebergSinkDefinition.class::isInstance)
                .map(IcebergSinkDefinition.class::cast)
                .toList();
        return new TableFinder(location, own, warnings).read(rows);
    }
}
