package io.logmill.row;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Typed rows, column by column, each tied to the record that gave it. A record's rows are adjacent. */
public final class RowBatch {
    private static final int CACHE_LINE = 64;

    private final Schema schema;
    private final ColumnVector[] vectors;
    private final RecordBatch records;
    private int[] recordOfRow;
    private int[] matchOfRow;
    private int size;
    /** Holds the result of {@code prefetch}, only so that the compiler cannot drop its reads. */
    @SuppressWarnings("UnusedVariable")
    private int prefetched;

    public RowBatch(Schema schema, RecordBatch records, int expectedRows) {
        this.schema = schema;
        this.records = records;
        this.vectors = new ColumnVector[schema.size()];
        Arrays.setAll(vectors, column -> new ColumnVector(schema.column(column).type(), expectedRows, records.data()));
        this.recordOfRow = new int[Math.max(expectedRows, 1)];
        this.matchOfRow = new int[recordOfRow.length];
    }

    private RowBatch(RowBatch rows, Schema schema, Stream<ColumnVector> vectors) {
        this.schema = schema;
        this.records = rows.records;
        this.vectors = vectors.toArray(ColumnVector[]::new);
        this.recordOfRow = rows.recordOfRow;
        this.matchOfRow = rows.matchOfRow;
        this.size = rows.size;
    }

    /** Returns a read-only view with further columns after this batch's own. Each added vector must have a value for every row. */
    public RowBatch withColumns(Schema wider, List<ColumnVector> more) {
        return new RowBatch(this, wider, Stream.concat(Stream.of(vectors), more.stream()));
    }

    /** Returns a read-only view with only the columns at these positions. */
    public RowBatch withOnlyColumns(Schema narrower, int[] columns) {
        return new RowBatch(this, narrower, IntStream.of(columns).mapToObj(this::vector));
    }

    /** Returns a read-only view with only these rows, which must be in ascending order. */
    public RowBatch withOnlyRows(int[] rows) {
        RowBatch some = new RowBatch(this, schema, Stream.of(vectors).map(vector -> vector.select(rows)));
        some.recordOfRow = IntStream.of(rows).map(this::record).toArray();
        some.matchOfRow = IntStream.of(rows).map(this::match).toArray();
        some.size = rows.length;
        return some;
    }

    /** Completes a row, after one value was appended to every vector. */
    public void endRow(int record, int match) {
        if (size == recordOfRow.length) {
            recordOfRow = Arrays.copyOf(recordOfRow, size * 2);
            matchOfRow = Arrays.copyOf(matchOfRow, size * 2);
        }
        recordOfRow[size] = record;
        matchOfRow[size++] = match;
    }

    /** Drops the rows from {@code rows} on, and any row that was begun. */
    public void truncate(int rows) {
        size = rows;
        for (ColumnVector vector : vectors) {
            vector.truncate(rows);
        }
    }

    /**
     * Loads the text of some neighbouring rows into the processor's cache. One pass in order is much faster than loading it
     * column by column.
     */
    public void prefetch(int[] rows, int from, int to) {
        if (from < to && records.size() > 0 && rows[to - 1] - rows[from] < 2 * (to - from)) {
            byte[] text = records.data();
            int end = records.end(recordOfRow[rows[to - 1]]);
            int sum = 0;
            for (int at = records.start(recordOfRow[rows[from]]); at < end; at += CACHE_LINE) {
                sum += text[at];
            }
            prefetched = sum;
        }
    }

    public Schema schema() {
        return schema;
    }

    public int size() {
        return size;
    }

    public ColumnVector vector(int column) {
        return vectors[column];
    }

    public RecordBatch records() {
        return records;
    }

    /** The row's record, as a position in {@link #records}. */
    public int record(int row) {
        return recordOfRow[row];
    }

    /** The row's number in its record, from 0. */
    public int match(int row) {
        return matchOfRow[row];
    }

    public Origin origin(int row) {
        return records.source(recordOfRow[row]).origin();
    }

    /** A row's values as {@link ColumnVector#toText} gives them, and null where there is none. */
    public List<@Nullable String> texts(int row) {
        List<@Nullable String> texts = new ArrayList<>();
        for (ColumnVector vector : vectors) {
            texts.add(vector.hasValue(row) ? vector.toText(row) : null);
        }
        return texts;
    }

    public long retainedBytes() {
        long total = records.retainedBytes() + 8L * recordOfRow.length;
        for (ColumnVector vector : vectors) {
            total += vector.retainedBytes();
        }
        return total;
    }
}
