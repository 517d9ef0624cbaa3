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

    /**
     * Returns the type of the result. For an unsupported input type, it throws an {@link IllegalArgumentException} that says what
     * to do.
     */
    DataType resultType(DataType input);

    /** The columns that hold a partial result. Each column's name is a suffix, appended to the aggregate's name in the rollup. */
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
     * @throws ArithmeticException if the state cannot take the value. The state must be left unchanged, because the caller stores
     *     it and begins a new one
     */
    S iterate(S state, Object value);

    /** Returns a value for each of the {@link #partialColumns}. A value that does not fit its column stops the sink. */
    List<@Nullable Object> partial(S state);

    S merge(S state, List<@Nullable Object> partial);

    @Nullable
    Object terminate(S state);
}
