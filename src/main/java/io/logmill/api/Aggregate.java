package io.logmill.api;

import io.logmill.row.Column;
import io.logmill.row.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate for rollups. Values have the types of {@link ColumnVector#getObject}. All threads share one instance,
 * and each state serves one thread.
 *
 * @param <S> the state of one group, which a method may change and return
 */
public interface Aggregate<S> {
    String name();

    /** Throws {@link IllegalArgumentException}, with the remedy, for a type that it does not take. */
    DataType resultType(DataType input);

    /** The columns that hold a partial result. Each name is appended to the one that the rollup gives the aggregate. */
    default List<Column> partialColumns(DataType input) {
        return List.of(new Column("", resultType(input), false));
    }

    /** About how much memory a state takes. */
    default int stateBytes() {
        return 64;
    }

    S init();

    /**
     * Adds a value, which is never NULL.
     *
     * @throws ArithmeticException if the state is full and unchanged; it is then stored, and a new one begun
     */
    S iterate(S state, Object value);

    /** A value for each of the {@link #partialColumns}. One that does not fit its column stops the sink. */
    List<@Nullable Object> partial(S state);

    S merge(S state, List<@Nullable Object> partial);

    @Nullable
    Object terminate(S state);
}
