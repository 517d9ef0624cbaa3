package example;

import io.logmill.api.Aggregate;
import io.logmill.row.Column;
import io.logmill.row.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The distance between the least and the greatest integer. A query merges it as MAX(x_max) - MIN(x_min). */
public final class Spread implements Aggregate<LongSummaryStatistics> {
    private static final DataType INT64 = DataType.of(DataType.Kind.INT64);

    @Override
    public String name() {
        return "example_spread";
    }

    @Override
    public DataType resultType(DataType input) {
        if (input.integerBits() == 0) {
            throw new IllegalArgumentException("Give it a column of integers.");
        }
        return INT64;
    }

    @Override
    public List<Column> partialColumns(DataType input) {
        return List.of(new Column("_min", INT64, false), new Column("_max", INT64, false));
    }

    @Override
    public LongSummaryStatistics init() {
        return new LongSummaryStatistics();
    }

    @Override
    public LongSummaryStatistics iterate(LongSummaryStatistics seen, Object value) {
        seen.accept(((Number) value).longValue());
        return seen;
    }

    @Override
    public List<@Nullable Object> partial(LongSummaryStatistics seen) {
        return seen.getCount() == 0 ? Arrays.asList(null, null) : List.of(seen.getMin(), seen.getMax());
    }

    @Override
    public LongSummaryStatistics merge(LongSummaryStatistics seen, List<@Nullable Object> partial) {
        partial.stream().filter(Objects::nonNull).forEach(bound -> iterate(seen, bound));
        return seen;
    }

    @Override
    public @Nullable Object terminate(LongSummaryStatistics seen) {
        return seen.getCount() == 0 ? null : seen.getMax() - seen.getMin();
    }
}
