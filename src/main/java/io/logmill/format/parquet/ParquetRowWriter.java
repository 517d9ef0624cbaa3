package io.logmill.format.parquet;

import io.logmill.api.FormatWriter;
import io.logmill.config.FileSinkDefinition;
import io.logmill.row.ColumnVector;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Writes one Parquet file, a row group at a time. */
final class ParquetRowWriter implements FormatWriter {
    private static final long ROW_GROUP_BYTES = 64L << 20;
    private static final ParquetProperties PROPERTIES =
            ParquetProperties.builder().withPageSize(256 * 1024).build();

    private final Schema schema;
    private final int[] stored;
    private final boolean int96;
    private final MessageType type;
    private final StreamOutputFile out;
    private final ParquetFileWriter file;
    private final BytesInputCompressor compressor;
    private @Nullable RowGroup group;

    ParquetRowWriter(OutputStream stream, Schema schema, List<Integer> stored, ParquetFormat format)
            throws IOException {
        this.schema = schema;
        this.stored = stored.stream().mapToInt(Integer::intValue).toArray();
        this.int96 = format.timestamps() == FileSinkDefinition.Timestamps.INT96;
        this.type = new MessageType(
                "logmill",
                stored.stream()
                        .<Type>map(column -> ParquetTypes.toParquet(schema.column(column), int96))
                        .toList());
        this.out = new StreamOutputFile(stream);
        this.file =
                new ParquetFileWriter(out, type, ParquetFileWriter.Mode.CREATE, ROW_GROUP_BYTES, 0, null, PROPERTIES);
        this.compressor = new PageCompressor(format.compression());
        file.start();
    }

    @Override
    public void write(RowBatch batch, int[] rows, int from, int to) throws IOException {
        RowGroup current = group == null ? new RowGroup() : group;
        group = current;
        for (int at = from; at < to; at++) {
            for (int column = 0; column < stored.length; column++) {
                writeValue(current.writers[column], column, batch.vector(stored[column]), rows[at]);
            }
            current.columns.endRecord();
        }
        current.rows += to - from;
        if (current.columns.getBufferedSize() >= ROW_GROUP_BYTES) {
            releaseMemory();
        }
    }

    private void writeValue(ColumnWriter writer, int column, ColumnVector vector, int row) {
        if (!vector.hasValue(row)) {
            writer.writeNull(0, 0);
            return;
        }
        switch (vector.type().kind()) {
            case BOOL -> writer.write(vector.getLong(row) != 0, 0, 1);
            case INT8, INT16, INT32, DATE -> writer.write((int) vector.getLong(row), 0, 1);
            case INT64 -> writer.write(vector.getLong(row), 0, 1);
            case FLOAT -> writer.write(vector.getFloat(row), 0, 1);
            case DOUBLE -> writer.write(vector.getDouble(row), 0, 1);
            case DECIMAL ->
                writer.write(
                        ParquetTypes.toFixedLength(
                                vector.getDecimal(row),
                                type.getType(column).asPrimitiveType().getTypeLength()),
                        0,
                        1);
            case STRING, VARCHAR, BINARY ->
                writer.write(Binary.fromReusedByteArray(vector.bytes(), vector.start(row), vector.length(row)), 0, 1);
            case TIMESTAMP -> {
                if (int96) {
                    writer.write(ParquetTypes.toInt96(vector.getLong(row)), 0, 1);
                } else {
                    writer.write(vector.getLong(row), 0, 1);
                }
            }
        }
    }

    @Override
    public long sizeInBytes() {
        return out.getPos() + (group == null ? 0 : group.columns.getBufferedSize());
    }

    /** Twice what the library reports, which leaves out the objects of its dictionaries. */
    @Override
    public long memoryInBytes() {
        return group == null ? 0 : 2 * group.columns.getAllocatedSize();
    }

    @Override
    public void releaseMemory() throws IOException {
        RowGroup finished = group;
        group = null;
        if (finished != null) {
            file.startBlock(finished.rows);
            finished.columns.flush();
            finished.pages.flushToFileWriter(file);
            file.endBlock();
        }
    }

    @Override
    public void finish() throws IOException {
        releaseMemory();
        // Without the zone, Hive shifts an INT96 from parquet-java into the zone of the JVM that reads it.
        file.end(Map.of(ParquetTypes.COLUMNS_KEY, ParquetTypes.describe(schema), "writer.time.zone", "UTC"));
    }

    private final class RowGroup {
        final ColumnChunkPageWriteStore pages = ColumnChunkPageWriteStore.builder()
                .withCompressorProvider(column -> compressor)
                .withSchema(type)
                .withAllocator(HeapByteBufferAllocator.getInstance())
                .withColumnIndexTruncateLength(PROPERTIES.getColumnIndexTruncateLength())
                .withPageWriteChecksumEnabled(true)
                .build();
        final ColumnWriteStore columns = PROPERTIES.newColumnWriteStore(type, pages);
        final ColumnWriter[] writers =
                type.getColumns().stream().map(columns::getColumnWriter).toArray(ColumnWriter[]::new);
        long rows;
    }
}
