package io.logmill.sink.kudu;

import io.logmill.api.BatchHandler;
import io.logmill.config.PipelineDefinition;
import io.logmill.delivery.Sink;
import io.logmill.pipeline.Pipeline;
import io.logmill.sink.SinkResources;
import io.logmill.sink.SinkType;
import io.logmill.sink.StoreSchema;
import io.logmill.storage.Folder;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Sinks of {@code type: kudu}. An edit needs no check of its own, because each version is checked against the table. */
public final class KuduSinkType implements SinkType<KuduSinkDefinition> {
    @Override
    public String type() {
        return "kudu";
    }

    @Override
    public Class<KuduSinkDefinition> definitionClass() {
        return KuduSinkDefinition.class;
    }

    @Override
    public KuduSinkDefinition read(Entry entry) {
        return KuduSinkKeys.read(entry.name(), entry.location(), entry.keys());
    }

    @Override
    public Sink open(KuduSinkDefinition definition, Pipeline pipeline, SinkResources resources) {
        KuduSinkDefinition.Range range = definition.range();
        if (range != null) {
            NewTable.timeColumn(range, pipeline.schema());
        }
        Path ownFolder = resources
                .dataFolder()
                .resolve("dead-letters")
                .resolve(pipeline.name())
                .resolve(definition.name());
        String deadLetters = Objects.requireNonNullElse(definition.deadLetters(), ownFolder.toString());
        return new KuduSink(definition, pipeline, Folder.at(deadLetters), resources);
    }

    @Override
    public StoreSchema lookUp(KuduSinkDefinition definition, PipelineDefinition pipeline, StoreSchema.Source source) {
        return KuduSchema.lookUp(definition, pipeline, source);
    }

    @Override
    public String ddl(
            KuduSinkDefinition definition, Pipeline pipeline, String tableName, BatchHandler<String> warnings) {
        KuduSinkDefinition.Create create = definition.create();
        if (create == null) {
            return ImpalaDdl.of(definition, List.of(), pipeline.schema().columns());
        }
        NewTable table = new NewTable(create, pipeline.columns());
        return ImpalaDdl.of(definition, table.key(), table.others());
    }
}
