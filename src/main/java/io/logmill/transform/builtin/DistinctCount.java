package io.logmill.transform.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.api.Aggregate;
import io.logmill.row.Column;
import io.logmill.row.DataType;
import java.util.List;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.Union;
import org.jspecify.annotations.Nullable;

/** An approximate count of distinct values. Its partial result is a DataSketches HLL, which Hive 4, Impala and Spark can merge. */
final class DistinctCount implements Aggregate<Union> {
    /** 4,096 registers, for a standard error of 1.6%. */
    private static final int LOG_REGISTERS = 12;

    @Override
    public String name() {
        return "approx_distinct";
    }

    @Override
    public DataType resultType(DataType input) {
        return DataType.of(DataType.Kind.INT64);
    }

    @Override
    public List<Column> partialColumns(DataType input) {
        return List.of(new Column("", DataType.of(DataType.Kind.BINARY), false));
    }

    @Override
    public int stateBytes() {
        return 1 << LOG_REGISTERS;
    }

    @Override
    public Union init() {
        return new Union(LOG_REGISTERS);
    }

    @Override
    public Union iterate(Union sketch, Object value) {
        byte[] bytes =
                value instanceof byte[] binary ? binary : value.toString().getBytes(UTF_8);
        // The library passes over empty values, so they count as a byte that no text holds.
        sketch.update(bytes.length == 0 ? new byte[] {-1} : bytes);
        return sketch;
    }

    @Override
    public List<@Nullable Object> partial(Union sketch) {
        return List.of(sketch.getResult().toCompactByteArray());
    }

    @Override
    public Union merge(Union sketch, List<@Nullable Object> partial) {
        if (partial.get(0) instanceof byte[] stored) {
            sketch.update(HllSketch.heapify(stored));
        }
        return sketch;
    }

    @Override
    public Object terminate(Union sketch) {
        return Math.round(sketch.getEstimate());
    }
}
