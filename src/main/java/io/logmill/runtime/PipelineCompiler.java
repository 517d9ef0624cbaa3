package io.logmill.runtime;

import io.logmill.config.ColumnDefinition;
import io.logmill.config.KuduSinkDefinition;
import io.logmill.config.PipelineDefinition;
import io.logmill.delivery.Failures;
import io.logmill.parse.Parsers;
import io.logmill.pipeline.Pipeline;
import io.logmill.sink.kudu.KuduConnection;
import io.logmill.sink.kudu.NewTable;
import io.logmill.sink.kudu.TableShape;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compiles a definition together with what its Kudu tables say of its columns. */
public final class PipelineCompiler {
    /** Finds a sink's table. */
    public interface Tables {
        /**
         * The table's columns; empty if there is no such table.
         *
         * @throws IOException if that cannot be known now
         */
        Optional<TableShape> find(KuduSinkDefinition sink) throws IOException;
    }

    private final PipelineDefinition definition;
    private final int maxRecordBytes;
    private final Map<KuduSinkDefinition, TableShape> shapes = new LinkedHashMap<>();
    private final List<KuduSinkDefinition> kuduSinks;
    private @Nullable String unknownColumns;

    /** Looks the tables up. */
    public PipelineCompiler(PipelineDefinition definition, Tables tables, int maxRecordBytes) {
        this.definition = definition;
        this.maxRecordBytes = maxRecordBytes;
        this.kuduSinks = definition.sinks().stream()
                .filter(KuduSinkDefinition.class::isInstance)
                .map(KuduSinkDefinition.class::cast)
                .toList();
        // A wrong pattern is reported at once, and even if the columns cannot be known.
        Parsers.create(definition.parser());
        for (KuduSinkDefinition sink : kuduSinks) {
            String problem;
            try {
                tables.find(sink).ifPresent(shape -> shapes.put(sink, shape));
                problem =
                        shapes.containsKey(sink) || sink.create() != null ? null : KuduConnection.describeMissing(sink);
            } catch (IOException e) {
                problem = Failures.describe(e);
            }
            if (definition.storedColumns().isEmpty() && sink.equals(kuduSinks.get(0))) {
                unknownColumns = problem;
            }
        }
    }

    /** Why the columns cannot be known now, or null if they can. {@link #compile} then takes each field as a string. */
    public @Nullable String unknownColumns() {
        return unknownColumns;
    }

    /** For storing rows, where strings cannot stand in for the table's types. */
    public Pipeline compileWithKnownColumns() throws IOException {
        if (unknownColumns != null) {
            throw new IOException("The pipeline takes its columns from Kudu. " + unknownColumns);
        }
        return compile();
    }

    /** Throws {@link ConfigException} if the pipeline fits neither its parser nor its tables. */
    public Pipeline compile() {
        List<ColumnDefinition> columns = definition.storedColumns();
        TableShape first = kuduSinks.isEmpty() ? null : shapes.get(kuduSinks.get(0));
        if (columns.isEmpty()) {
            columns = first == null
                    ? new Pipeline(definition, columns, maxRecordBytes).columns()
                    : first.columns(kuduSinks.get(0).location()).stream()
                            .map(definition::withOffered)
                            .toList();
        }
        for (KuduSinkDefinition sink : kuduSinks) {
            Predicate<String> isKey = keyOf(sink, columns);
            columns = columns.stream()
                    .map(column -> isKey.test(column.column().name()) ? column.asRequired() : column)
                    .toList();
        }
        Pipeline pipeline = new Pipeline(definition, columns, maxRecordBytes);
        shapes.forEach((sink, shape) -> {
            String mismatch = shape.mismatch(pipeline.schema(), sink.addColumns());
            if (mismatch != null) {
                throw sink.location().error(mismatch);
            }
        });
        return pipeline;
    }

    private Predicate<String> keyOf(KuduSinkDefinition sink, List<ColumnDefinition> columns) {
        TableShape shape = shapes.get(sink);
        if (shape != null) {
            return shape::isKey;
        }
        KuduSinkDefinition.Create create = sink.create();
        return create == null ? column -> false : new NewTable(create, columns)::isKey;
    }
}
