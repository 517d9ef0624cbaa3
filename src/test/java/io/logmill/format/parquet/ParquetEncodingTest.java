package io.logmill.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.api.DataFile;
import io.logmill.config.format.Timestamps;
import io.logmill.row.Column;
import io.logmill.row.ColumnVector;
import io.logmill.row.DataType;
import io.logmill.row.RecordBatch;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import io.logmill.testing.DuckDb;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToLongBiFunction;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Our column encoders against parquet-java's own, read by parquet-java and by DuckDB. */
class ParquetEncodingTest {
    private static final int ROWS = 70_000;
    private static final List<String> TYPES = List.of(
            "bool",
            "int8",
            "int32",
            "int64",
            "float",
            "double",
            "decimal(9,2)",
            "decimal(30,4)",
            "string",
            "binary",
            "date",
            "timestamp");

    @TempDir
    private Path folder;

    /** How a column's values vary. Each takes another way through dictionaries and pages. */
    enum Shape {
        CONSTANT((row, random) -> 7),
        FEW((row, random) -> random.nextInt(-5, 5)),
        UNIQUE((row, random) -> random.nextLong()),
        FEW_THEN_UNIQUE((row, random) -> row < 21_000 ? random.nextInt(300) : random.nextLong()),
        RISING((row, random) -> row / 3),
        NULL_AT_FIRST((row, random) -> row < 25_000 ? 0 : random.nextInt(3)),
        NULL((row, random) -> 0),
        CONSTANT_THEN_FEW((row, random) -> row < 45_000 ? 7 : random.nextInt(8, 12));

        /** 0 stands for NULL. */
        private final ToLongBiFunction<Integer, Random> number;

        Shape(ToLongBiFunction<Integer, Random> number) {
            this.number = number;
        }
    }

    @ParameterizedTest
    @EnumSource
    void givesTheLibrarysRowsAndStatistics(Shape shape) throws IOException {
        Timestamps timestamps = shape.ordinal() % 2 == 0 ? Timestamps.INT96 : Timestamps.INT64;
        List<RowBatch> batches = batches(shape);
        Path ours = folder.resolve("ours.parquet");
        Path theirs = folder.resolve("theirs.parquet");
        try (OutputStream one = Files.newOutputStream(ours);
                OutputStream other = Files.newOutputStream(theirs)) {
            ParquetFiles.write(batches, timestamps, one);
            ParquetFiles.writeByRow(batches, timestamps, other);
        }

        for (String query : List.of(
                "SELECT count(*), sum(hash(t)) FROM read_parquet('%s', file_row_number = true) t",
                "SELECT path_in_schema, num_values, stats_null_count, stats_min_value, stats_max_value FROM parquet_metadata('%s')")) {
            assertThat(DuckDb.query(query.formatted(ours))).isEqualTo(DuckDb.query(query.formatted(theirs)));
        }
        assertThat(readByLibrary(ours)).isEqualTo(digest(batches));
        assertThat(sizeStatistics(ours)).isEqualTo(sizeStatistics(theirs));
        assertThat(Files.size(ours)).isLessThan(Files.size(theirs) * 11 / 10 + 500);
    }

    @Test
    void eachPagesRangeCoversItsRowsAndNoOthers() throws IOException {
        Path file = folder.resolve("rising.parquet");
        try (OutputStream out = Files.newOutputStream(file)) {
            ParquetFiles.write(batches(Shape.RISING), Timestamps.INT64, out);
        }

        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            List<ColumnChunkMetaData> chunks = reader.getRowGroups().get(0).getColumns();
            ColumnIndex numbers = reader.readColumnIndex(chunks.get(TYPES.indexOf("int64")));
            assertThat(numbers.getMinValues())
                    .map(bytes -> bytes.order(ByteOrder.LITTLE_ENDIAN).getLong(0))
                    .containsExactly(1L, 6_666L, 13_333L, 20_000L);
            assertThat(numbers.getMaxValues())
                    .map(bytes -> bytes.order(ByteOrder.LITTLE_ENDIAN).getLong(0))
                    .containsExactly(6_666L, 13_333L, 19_999L, 23_333L);
            assertThat(numbers.getNullCounts()).containsExactly(3L, 0L, 0L, 0L);
            ColumnIndex texts = reader.readColumnIndex(chunks.get(TYPES.indexOf("string")));
            assertThat(texts.getMinValues())
                    .map(bytes -> UTF_8.decode(bytes).toString())
                    .containsExactly(text(1), text(6_666), text(13_333), text(20_000));
        }
    }

    private static List<RowBatch> batches(Shape shape) {
        Schema schema = new Schema(TYPES.stream()
                .map(type -> new Column("c_" + type.replaceAll("\\W", "_"), DataType.parse(type), false))
                .toList());
        Random random = new Random(3);
        List<RowBatch> batches = new ArrayList<>();
        for (int row = 0; row < ROWS; ) {
            RowBatch batch = new RowBatch(schema, new RecordBatch(new byte[0]), 1);
            for (int end = Math.min(ROWS, row + random.nextInt(1, 3_000)); row < end; row++) {
                for (int column = 0; column < schema.size(); column++) {
                    append(shape.number.applyAsLong(row, random), batch.vector(column));
                }
                batch.endRow(0, 0);
            }
            batches.add(batch);
        }
        return batches;
    }

    private static void append(long number, ColumnVector vector) {
        if (number == 0) {
            vector.appendNull();
            return;
        }
        double real = number == -1 ? -0.0 : number == -2 ? Double.NaN : number / 7.0;
        switch (vector.type().kind()) {
            case BOOL -> vector.appendLong(number & 1);
            case INT8 -> vector.appendLong((byte) number);
            case INT32 -> vector.appendLong((int) number);
            case FLOAT -> vector.appendLong(Float.floatToIntBits((float) real));
            case DOUBLE -> vector.appendLong(Double.doubleToLongBits(real));
            case DECIMAL ->
                vector.appendDecimal(
                        BigDecimal.valueOf(number % 1_000_000_000, vector.type().scale()));
            case STRING -> vector.appendBytes(text(number).getBytes(UTF_8));
            case BINARY ->
                vector.appendBytes(
                        number == 1 ? new byte[0] : BigInteger.valueOf(number).toByteArray());
            case DATE -> vector.appendLong(number % 100_000);
            case TIMESTAMP -> vector.appendLong(number % 4_000_000_000_000_000L);
            default -> vector.appendLong(number);
        }
    }

    private static String text(long number) {
        return (number < 0 ? "é" : "") + "%06d".formatted(number) + "/page".repeat((int) (number & 7));
    }

    private static long readByLibrary(Path file) throws IOException {
        List<RowBatch> batches = new ArrayList<>();
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            ParquetRowReader.read(new DataFile(channel, file.toString(), Map.of(), null), batches::add);
        }
        return digest(batches);
    }

    private static long digest(List<RowBatch> batches) {
        long digest = 0;
        for (RowBatch batch : batches) {
            for (int row = 0; row < batch.size(); row++) {
                for (int column = 0; column < TYPES.size(); column++) {
                    ColumnVector vector = batch.vector(column);
                    digest = 31 * digest
                            + (!vector.hasValue(row)
                                    ? -1
                                    : vector.type().isHeldAsBytes()
                                            ? Arrays.hashCode(vector.copyBytes(row))
                                            : vector.getLong(row));
                }
            }
        }
        return digest;
    }

    private static List<String> sizeStatistics(Path file) throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            return reader.getRowGroups().get(0).getColumns().stream()
                    .map(ColumnChunkMetaData::getSizeStatistics)
                    .map(sizes -> sizes == null
                            ? "none"
                            : sizes.getUnencodedByteArrayDataBytes() + " " + sizes.getDefinitionLevelHistogram())
                    .toList();
        }
    }
}
