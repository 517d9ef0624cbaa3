package io.logmill.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.api.DataFile;
import io.logmill.config.ColumnDefinition;
import io.logmill.format.OutputBytes;
import io.logmill.format.json.RowJson;
import io.logmill.format.tsfile.IndexedTsFile;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.DataType;
import io.logmill.row.Payload;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.core.JsonGenerator;

/** Makes records of a file's typed rows. They become JSON, unless one of their columns holds the line. */
final class StoredRows {
    private StoredRows() {}

    static FileContent ofTsFile(DataFile file, Pipeline given) throws IOException {
        IndexedTsFile tsfile =
                new IndexedTsFile(file, given.definition().files().device(), given::mayRead);
        tsfile.requireFit(new Schema(given.parsedColumns().stream()
                .filter(ColumnDefinition::readsFields)
                .map(ColumnDefinition::column)
                .toList()));
        return of(file, tsfile::read, given, true);
    }

    static FileContent of(DataFile file, Peek.Reading<RowBatch> rows, Pipeline given, boolean timesAreMillis)
            throws IOException {
        List<Schema> stored = new ArrayList<>();
        Peek.until(rows, batch -> stored.add(batch.schema()));
        int lineColumn = stored.isEmpty() ? -1 : findLineColumn(file, stored.get(0), given);
        if (lineColumn >= 0) {
            return new PackedContent(file, given, UTF_8, chunks -> addLines(rows, lineColumn, chunks));
        }
        Pipeline typed = stored.isEmpty() ? given : TypedRows.pipelineFor(given, stored.get(0), timesAreMillis);
        return new PackedContent(file, typed, null, chunks -> addJson(rows, chunks));
    }

    private static int findLineColumn(DataFile file, Schema stored, Pipeline given) {
        String named = given.definition().envelopeField();
        List<String> names = named != null
                ? List.of(named)
                : stored.names().stream()
                        .filter(name -> !file.partition().containsKey(name.toLowerCase(Locale.ROOT)))
                        .toList();
        int column = names.size() == 1 && (named != null || !TypedRows.hasEveryColumn(given, stored))
                ? stored.indexOf(names.get(0))
                : -1;
        return column >= 0
                        && (stored.column(column).type().isText()
                                || stored.column(column).type().kind() == DataType.Kind.BINARY)
                ? column
                : -1;
    }

    private static void addLines(Peek.Reading<RowBatch> rows, int column, RecordChunks chunks) throws IOException {
        rows.into(batch -> {
            for (int row = 0; row < batch.size(); row++) {
                chunks.add(Payload.of(
                        batch.vector(column).hasValue(row)
                                ? batch.vector(column).copyBytes(row)
                                : new byte[0]));
            }
        });
    }

    private static void addJson(Peek.Reading<RowBatch> rows, RecordChunks chunks) throws IOException {
        OutputBytes object = new OutputBytes();
        JsonGenerator json = RowJson.generator(object);
        rows.into(batch -> {
            for (int row = 0; row < batch.size(); row++) {
                object.clear();
                RowJson.write(json, batch, row);
                json.flush();
                chunks.add(Payload.of(object.array(), 0, object.size()));
            }
        });
    }
}
