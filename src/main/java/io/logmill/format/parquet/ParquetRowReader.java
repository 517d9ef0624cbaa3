package io.logmill.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.api.BatchHandler;
import io.logmill.row.Column;
import io.logmill.row.ColumnVector;
import io.logmill.row.DataType;
import io.logmill.row.RecordBatch;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import io.logmill.row.ValueConverter;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** Reads a flat Parquet file into batches of rows. */
public final class ParquetRowReader {
    private static final int BATCH_ROWS = 256;

    private final FileMetaData metadata;
    private final MessageType type;
    private final Map<String, Optional<String>> partition;
    private final Schema schema;

    private ParquetRowReader(FileMetaData metadata, Map<String, Optional<String>> partition) throws IOException {
        this.metadata = metadata;
        this.type = metadata.getSchema();
        this.partition = partition;
        String described = metadata.getKeyValueMetaData().get(ParquetTypes.COLUMNS_KEY);
        this.schema = new Schema(described == null ? foreignColumns() : ParquetTypes.parseDescription(described));
    }

    /**
     * Reads a file.
     *
     * @param partition the values in the names of its folders, by lower-case name; empty for NULL
     */
    public static void read(
            SeekableByteChannel file,
            String name,
            Map<String, Optional<String>> partition,
            BatchHandler<RowBatch> handler)
            throws IOException {
        ParquetReadOptions options = ParquetReadOptions.builder(new PlainParquetConfiguration())
                .usePageChecksumVerification()
                .build();
        try (ParquetFileReader reader = ParquetFileReader.open(new ChannelFile(file, name), options)) {
            ParquetRowReader rows = new ParquetRowReader(reader.getFileMetaData(), partition);
            for (PageReadStore pages = reader.readNextRowGroup(); pages != null; pages = reader.readNextRowGroup()) {
                rows.readRowGroup(pages, handler);
            }
        }
    }

    private List<Column> foreignColumns() throws IOException {
        List<Column> columns = new ArrayList<>();
        for (Type field : type.getFields()) {
            columns.add(new Column(field.getName(), ParquetTypes.fromParquet(field), false));
        }
        partition.keySet().stream()
                .filter(name -> !type.containsField(name))
                .forEach(name -> columns.add(new Column(name, DataType.STRING, false)));
        return columns;
    }

    private void readRowGroup(PageReadStore pages, BatchHandler<RowBatch> handler) throws IOException {
        ColumnReadStoreImpl store = new ColumnReadStoreImpl(
                pages, new GroupRecordConverter(type).getRootConverter(), type, metadata.getCreatedBy());
        Map<String, ColumnReader> readers = new HashMap<>();
        type.getColumns().forEach(column -> readers.put(column.getPath()[0], store.getColumnReader(column)));
        for (long left = pages.getRowCount(); left > 0; left -= BATCH_ROWS) {
            int count = (int) Math.min(left, BATCH_ROWS);
            RowBatch batch = new RowBatch(schema, new RecordBatch(new byte[0]), count);
            for (int row = 0; row < count; row++) {
                for (int column = 0; column < schema.size(); column++) {
                    ColumnReader reader = readers.get(schema.column(column).name());
                    if (reader == null) {
                        appendPartitionValue(schema.column(column), batch.vector(column));
                    } else {
                        appendValue(reader, batch.vector(column));
                    }
                }
                batch.endRow(0, 0);
            }
            handler.accept(batch);
        }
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

    private static void appendValue(ColumnReader reader, ColumnVector vector) {
        PrimitiveType stored = reader.getDescriptor().getPrimitiveType();
        if (reader.getCurrentDefinitionLevel() < reader.getDescriptor().getMaxDefinitionLevel()) {
            vector.appendNull();
        } else if (vector.type().kind() == DataType.Kind.DECIMAL) {
            BigInteger unscaled = switch (stored.getPrimitiveTypeName()) {
                case INT32 -> BigInteger.valueOf(reader.getInteger());
                case INT64 -> BigInteger.valueOf(reader.getLong());
                default -> new BigInteger(reader.getBinary().getBytes());
            };
            vector.appendDecimal(new BigDecimal(unscaled, vector.type().scale()));
        } else {
            switch (stored.getPrimitiveTypeName()) {
                case BOOLEAN -> vector.appendLong(reader.getBoolean() ? 1 : 0);
                case INT32 -> vector.appendLong(reader.getInteger());
                case INT64 -> vector.appendLong(inMicrosIfTime(reader.getLong(), stored));
                case INT96 -> vector.appendLong(ParquetTypes.fromInt96(reader.getBinary()));
                case FLOAT -> vector.appendLong(Float.floatToIntBits(reader.getFloat()));
                case DOUBLE -> vector.appendLong(Double.doubleToLongBits(reader.getDouble()));
                case BINARY, FIXED_LEN_BYTE_ARRAY ->
                    vector.appendBytes(reader.getBinary().getBytes());
            }
        }
        reader.consume();
    }

    private static long inMicrosIfTime(long value, PrimitiveType stored) {
        if (!(stored.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time)) {
            return value;
        }
        return switch (time.getUnit()) {
            case MILLIS -> value * 1_000;
            case MICROS -> value;
            case NANOS -> Math.floorDiv(value, 1_000);
        };
    }

    private record ChannelFile(SeekableByteChannel channel, String name) implements InputFile {
        @Override
        public long getLength() throws IOException {
            return channel.size();
        }

        @Override
        public SeekableInputStream newStream() {
            return new DelegatingSeekableInputStream(Channels.newInputStream(channel)) {
                @Override
                public long getPos() throws IOException {
                    return channel.position();
                }

                @Override
                public void seek(long position) throws IOException {
                    channel.position(position);
                }
            };
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
