package io.logmill.runtime.assembly;

import io.logmill.api.Parser;
import io.logmill.config.ColumnDefinition;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.sink.SinkDefinition;
import io.logmill.config.sink.SinkSelection;
import io.logmill.parse.Parsers;
import io.logmill.pipeline.DefaultColumns;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.RowSelection;
import io.logmill.sink.StoreSchema;
import io.logmill.sink.TypedSink;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compiles a definition, taking into account the columns of its sinks' existing tables. */
public final class PipelineCompiler {
    private final PipelineDefinition definition;
    private final int maxRecordBytes;
    private final Parser parser;
    private final Map<String, StoreSchema> stores = new LinkedHashMap<>();

    /** Looks the tables up. */
    public PipelineCompiler(PipelineDefinition definition, StoreSchema.Source source, int maxRecordBytes) {
        this.definition = definition;
        this.maxRecordBytes = maxRecordBytes;
        // A wrong pattern is reported at once, and even if the columns cannot be known.
        this.parser = Parsers.create(definition.parser());
        for (SinkDefinition sink : definition.sinks()) {
            Optional.ofNullable(TypedSink.of(sink).lookUp(definition, source))
                    .ifPresent(store -> stores.put(sink.name(), store));
        }
    }

    /** Returns the store whose table supplies the columns of a pipeline that lists none. */
    private Optional<StoreSchema> sourceOfColumns() {
        return stores.values().stream()
                .findFirst()
                .filter(store -> definition.storedColumns().isEmpty());
    }

    /** Returns the store that should supply the columns but cannot now, or null. {@link #compile} then takes each field as a string. */
    public @Nullable StoreSchema silentStore() {
        return sourceOfColumns().filter(store -> store.problem() != null).orElse(null);
    }

    public boolean mayTakeColumnsFromStore() {
        return sourceOfColumns().isPresent();
    }

    /** Compiles a pipeline that will store rows. That needs the table's real types, so it fails if the columns cannot be known now. */
    public Pipeline compileWithKnownColumns() throws IOException {
        StoreSchema silent = silentStore();
        if (silent != null) {
            throw new IOException("The pipeline takes its columns from " + silent.store() + ". " + silent.problem());
        }
        return compile();
    }

    /** Throws {@link ConfigException} if the pipeline fits neither its parser nor its tables. */
    public Pipeline compile() {
        List<ColumnDefinition> columns = sourceOfColumns()
                .map(store ->
                        store.columns().stream().map(definition::withOffered).toList())
                .orElseGet(() -> DefaultColumns.expand(definition.storedColumns(), definition, parser));
        if (columns.isEmpty()) {
            columns = new Pipeline(definition, columns, maxRecordBytes).columns();
        }
        for (Map.Entry<String, StoreSchema> store : stores.entrySet()) {
            // Key columns become required, unless the sink has a filter. A row that the filter drops needs no key, so
            // such a sink refuses rows without a key itself.
            SinkSelection selection = definition.selections().get(store.getKey());
            boolean takesEveryRow = selection == null || selection.filter() == null;
            Predicate<String> isKey = store.getValue().keyAmong(definition.columnsFor(store.getKey(), columns));
            columns = columns.stream()
                    .map(column -> takesEveryRow && isKey.test(column.column().name()) ? column.asRequired() : column)
                    .toList();
        }
        Pipeline pipeline = new Pipeline(definition, columns, maxRecordBytes);
        stores.forEach((sink, store) -> store.check(pipeline.seenBy(sink).schema()));
        // Commands that write no rows must report a wrong filter too.
        definition.selections().keySet().forEach(sink -> RowSelection.of(pipeline, sink));
        return pipeline;
    }
}
