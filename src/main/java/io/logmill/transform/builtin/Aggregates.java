package io.logmill.transform.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.api.Aggregate;
import io.logmill.row.Column;
import io.logmill.row.DataType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** SQL's aggregates. A query merges their partial results with SUM, MIN and MAX. */
final class Aggregates {
    private static final DataType INT64 = DataType.of(DataType.Kind.INT64);
    private static final DataType DOUBLE = DataType.of(DataType.Kind.DOUBLE);
    private static final int MAX_DIGITS = 38;

    private Aggregates() {}

    /** An aggregate whose partial result is its result, and is merged like another value. */
    private interface Fold extends Aggregate<Optional<Object>> {
        Object combine(Object sofar, Object value);

        @Override
        default Optional<Object> init() {
            return Optional.empty();
        }

        @Override
        default Optional<Object> iterate(Optional<Object> state, Object value) {
            return Optional.of(state.isEmpty() ? value : combine(state.get(), value));
        }

        @Override
        default List<@Nullable Object> partial(Optional<Object> state) {
            return Collections.singletonList(terminate(state));
        }

        @Override
        default Optional<Object> merge(Optional<Object> state, List<@Nullable Object> partial) {
            Object value = partial.get(0);
            return value == null ? state : iterate(state, value);
        }

        @Override
        default @Nullable Object terminate(Optional<Object> state) {
            return state.orElse(null);
        }
    }

    static final class Sum implements Fold {
        @Override
        public String name() {
            return "sum";
        }

        @Override
        public DataType resultType(DataType input) {
            return switch (input.kind()) {
                case INT8, INT16, INT32, INT64 -> INT64;
                case FLOAT, DOUBLE -> DOUBLE;
                case DECIMAL -> DataType.decimal(MAX_DIGITS, input.scale());
                default -> throw new IllegalArgumentException("Give it a column of numbers.");
            };
        }

        @Override
        public Object combine(Object sofar, Object value) {
            if (value instanceof BigDecimal decimal) {
                BigDecimal sum = decimal.add((BigDecimal) sofar);
                if (sum.precision() > MAX_DIGITS) {
                    throw new ArithmeticException("the sum has more than 38 digits");
                }
                return sum;
            } else if (value instanceof Float || value instanceof Double) {
                return ((Number) sofar).doubleValue() + ((Number) value).doubleValue();
            }
            return Math.addExact(((Number) sofar).longValue(), ((Number) value).longValue());
        }
    }

    /** The least value if the sign is -1, and the greatest if it is 1. */
    record Extreme(String name, int sign) implements Fold {
        @Override
        public DataType resultType(DataType input) {
            return input;
        }

        @Override
        public Object combine(Object sofar, Object value) {
            return sign * compare(value, sofar) > 0 ? value : sofar;
        }

        /** Text is ordered by its bytes, as the queries that merge it do. */
        @SuppressWarnings("unchecked") // Every other value is comparable with one of its own column.
        private static int compare(Object one, Object other) {
            if (one instanceof String text) {
                return Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) other).getBytes(UTF_8));
            }
            return one instanceof byte[] bytes
                    ? Arrays.compareUnsigned(bytes, (byte[]) other)
                    : ((Comparable<Object>) one).compareTo(other);
        }
    }

    static final class Count implements Aggregate<Long> {
        @Override
        public String name() {
            return "count";
        }

        @Override
        public DataType resultType(DataType input) {
            return INT64;
        }

        @Override
        public Long init() {
            return 0L;
        }

        @Override
        public Long iterate(Long count, Object value) {
            return count + 1;
        }

        @Override
        public List<@Nullable Object> partial(Long count) {
            return List.of(count);
        }

        @Override
        public Long merge(Long count, List<@Nullable Object> partial) {
            return count + (partial.get(0) instanceof Long more ? more : 0);
        }

        @Override
        public Object terminate(Long count) {
            return count;
        }
    }

    static final class Average implements Aggregate<Average.State> {
        private final Sum sum = new Sum();

        record State(Optional<Object> sum, long count) {}

        @Override
        public String name() {
            return "avg";
        }

        @Override
        public DataType resultType(DataType input) {
            return DOUBLE;
        }

        @Override
        public List<Column> partialColumns(DataType input) {
            return List.of(new Column("_sum", sum.resultType(input), false), new Column("_count", INT64, false));
        }

        @Override
        public State init() {
            return new State(sum.init(), 0);
        }

        @Override
        public State iterate(State state, Object value) {
            return new State(sum.iterate(state.sum, value), state.count + 1);
        }

        @Override
        public List<@Nullable Object> partial(State state) {
            return Arrays.asList(sum.terminate(state.sum), state.count);
        }

        @Override
        public State merge(State state, List<@Nullable Object> partial) {
            return new State(
                    sum.merge(state.sum, partial), state.count + (partial.get(1) instanceof Long more ? more : 0));
        }

        @Override
        public @Nullable Object terminate(State state) {
            return state.sum
                    .map(total -> ((Number) total).doubleValue() / state.count)
                    .orElse(null);
        }
    }
}
