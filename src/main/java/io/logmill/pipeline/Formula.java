package io.logmill.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.logmill.api.Fields;
import io.logmill.row.RowBatch;
import io.logmill.transform.Expression;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An expression, with the positions of the columns and fields that it reads. */
record Formula(Expression expression, Map<String, Integer> columns, Map<String, Integer> fields) {
    /** Evaluates the expression on the row that is being filled. A field that the record lacks is NULL. */
    @Nullable
    Object evaluate(RowBatch rows, Fields values, long room)
            throws Expression.FailedException, Expression.TooLargeException {
        return expression.evaluate(
                name -> {
                    Integer column = columns.get(name);
                    if (column != null) {
                        return rows.vector(column).getObject(rows.size());
                    }
                    int field = requireNonNull(fields.get(name));
                    return values.hasText(field)
                            ? new String(
                                    values.text(), values.start(field), values.end(field) - values.start(field), UTF_8)
                            : null;
                },
                room);
    }
}
