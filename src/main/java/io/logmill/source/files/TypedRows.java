package io.logmill.source.files;

import io.logmill.config.ColumnDefinition;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Excerpt;
import io.logmill.row.Schema;
import java.io.IOException;
import java.util.List;

/** Fits a pipeline to a file whose rows have columns already. */
final class TypedRows {
    private TypedRows() {}

    static boolean hasEveryColumn(Pipeline pipeline, Schema stored) {
        return pipeline.parsedColumns().stream()
                .allMatch(column ->
                        !column.readsFields() || stored.indexOf(column.column().name()) >= 0);
    }

    /** Each column reads the stored one of its name, or else what its {@code from} names. */
    static Pipeline pipelineFor(Pipeline pipeline, Schema stored, boolean timesAreMillis) throws IOException {
        if (pipeline.parsedColumns().stream()
                .noneMatch(column -> column.expr() != null
                        || stored.indexOf(column.column().name()) >= 0
                        || stored.indexOf(column.fields().get(0)) >= 0)) {
            throw new IOException(
                    "it has none of the pipeline's columns, only " + Excerpt.of(String.join(", ", stored.names()), 200)
                            + ". If one of these holds the line, name it in envelope: {field: NAME}.");
        }
        List<ColumnDefinition> columns = pipeline.parsedColumns().stream()
                .map(column -> {
                    int place = stored.indexOf(column.column().name());
                    place = place < 0 && column.from().size() == 1
                            ? stored.indexOf(column.from().get(0))
                            : place;
                    return place < 0 || column.expr() != null
                            ? column
                            : column.readingStored(stored.column(place).name(), timesAreMillis);
                })
                .toList();
        return pipeline.reading(pipeline.definition().forTypedRows(), columns);
    }
}
