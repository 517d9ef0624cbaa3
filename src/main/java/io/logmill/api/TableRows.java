package io.logmill.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.row.Column;
import io.logmill.row.ColumnVector;
import io.logmill.row.DataType;
import io.logmill.row.RecordBatch;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import io.logmill.row.ValueConverter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Collects the rows that a file reader decodes into batches, and adds the partition values from the file's folders. */
public final class TableRows {
    private static final int BATCH_ROWS = 256;
    private static final int BATCH_BYTES = 512 * 1024;

    private final Schema schema;
    private final Map<String, Optional<String>> partition;
    private final BatchHandler<RowBatch> handler;
    private RowBatch batch;
    private final long fullBytes;

    public TableRows(Schema schema, DataFile file, BatchHandler<RowBatch> handler) {
        this.schema = schema;
        this.partition = file.partition();
        this.handler = handler;
        this.batch = newBatch();
        this.fullBytes = batch.retainedBytes() + BATCH_BYTES;
    }

    /** Builds the schema of a file that another program wrote: its stored columns, then a string column for each other partition key. */
    public static Schema withPartitions(List<Column> stored, DataFile file) {
        List<Column> columns = new ArrayList<>(stored);
        file.partition().keySet().stream()
                .filter(name -> new Schema(stored).indexOf(name) < 0)
                .forEach(name -> columns.add(new Column(name, DataType.STRING, false)));
        return new Schema(columns);
    }

    public static Schema requireSchema(DataFile file) throws IOException {
        Schema schema = file.schema();
        if (schema == null) {
            throw new IOException("its format does not name its columns. Add --pipeline with the file that wrote it.");
        }
        return schema;
    }

    /** Returns the vector that takes the current row's value. A column that gets no value is filled from the folder names, or with NULL. */
    public ColumnVector vector(int column) {
        return batch.vector(column);
    }

    public void endRow() throws IOException {
        for (int column = 0; column < schema.size(); column++) {
            if (batch.vector(column).size() == batch.size()) {
                appendPartitionValue(schema.column(column), batch.vector(column));
            }
        }
        batch.endRow(0, 0);
        if (batch.size() == BATCH_ROWS || batch.retainedBytes() > fullBytes) {
            finish();
        }
    }

    public void finish() throws IOException {
        if (batch.size() > 0) {
            handler.accept(batch);
            batch = newBatch();
        }
    }

    private RowBatch newBatch() {
        return new RowBatch(schema, new RecordBatch(new byte[0]), BATCH_ROWS);
    }

    private void appendPartitionValue(Column column, ColumnVector vector) throws IOException {
        Optional<String> value = partition.getOrDefault(column.name().toLowerCase(Locale.ROOT), Optional.empty());
        if (value.isEmpty()) {
            vector.appendNull();
            return;
        }
        byte[] text = value.get().getBytes(UTF_8);
        String problem = ValueConverter.forType(column.type()).append(text, 0, text.length, vector);
        if (problem != null) {
            throw new IOException("the value of " + column.name() + " in its folder's name " + problem);
        }
    }
}
