package io.logmill.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.config.Policies;
import io.logmill.parse.CollectionConverter;
import io.logmill.row.Bytes;
import io.logmill.row.ColumnVector;
import io.logmill.row.Excerpt;
import io.logmill.row.Reason;
import io.logmill.row.RowBatch;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts a value and appends it to its column, or applies the policy for one that does not fit. */
final class ValueWriter {
    /** The memory that an element and its key take besides their bytes. */
    private static final long ELEMENT_BYTES = 18;

    private final Policies policies;
    private final RecordText text;
    private final Tally tally;

    private long bytesWritten;

    ValueWriter(Policies policies, RecordText text, Tally tally) {
        this.policies = policies;
        this.text = text;
        this.tally = tally;
    }

    long bytesWritten() {
        return bytesWritten;
    }

    void addVerbatim(TargetColumn target, RowBatch rows, byte[] value, int start, int end) {
        rows.vector(target.index).appendBytes(value, start, end);
        bytesWritten += end - start;
    }

    @Nullable
    DeadLetterCause addString(TargetColumn target, RowBatch rows, int record, @Nullable String value) {
        if (value == null) {
            return addNull(target, rows);
        }
        byte[] utf8 = value.getBytes(UTF_8);
        return addText(target, rows, record, utf8, 0, utf8.length);
    }

    @Nullable
    DeadLetterCause addText(TargetColumn target, RowBatch rows, int record, byte[] value, int start, int end) {
        if (TargetColumn.isAnyOf(target.nullTokens, value, start, end)) {
            return addNull(target, rows);
        }
        bytesWritten += end - start;
        ColumnVector vector = rows.vector(target.index);
        String problem;
        Unescaper unescaper = target.unescaper;
        if (unescaper != null && Bytes.indexOf(value, start, end, (byte) '\\') >= 0) {
            int length = unescaper.unescape(value, start, end);
            problem = target.converter.append(unescaper.text(), 0, length, vector);
        } else {
            problem = target.converter.append(value, start, end, vector);
        }
        if (target.collections != null) {
            return endCollection(
                    target, rows, record, problem, problem == null ? "" : Excerpt.quote(value, start, end));
        }
        return problem == null
                ? null
                : badValue(target, rows, record, Excerpt.quote(value, start, end) + " " + problem);
    }

    /** Adds the result of an expression, or the values of several fields as an array. */
    @Nullable
    DeadLetterCause addObject(TargetColumn target, RowBatch rows, int record, @Nullable Object value) {
        if (value == null) {
            return addNull(target, rows);
        } else if (target.collections == null) {
            byte[] text = CollectionConverter.textOf(value, target.column.type());
            return addText(target, rows, record, text, 0, text.length);
        }
        ColumnVector vector = rows.vector(target.index);
        int first = vector.elements().size();
        String problem = target.collections.append(value, vector);
        for (int at = first; at < vector.elements().size(); at++) {
            bytesWritten +=
                    (vector.type().scalar().isHeldAsBytes() ? vector.elements().length(at) : 0)
                            + (value instanceof Map ? vector.keys().length(at) : 0);
        }
        return endCollection(target, rows, record, problem, "the value");
    }

    /** Ends an array or a map. One that is too large always gives a dead letter, whatever the policy, so that its record is kept whole. */
    private @Nullable DeadLetterCause endCollection(
            TargetColumn target, RowBatch rows, int record, @Nullable String problem, String subject) {
        if (problem == null) {
            bytesWritten += ELEMENT_BYTES * rows.vector(target.index).length(rows.size());
            return null;
        }
        String name = target.column.name();
        return problem.equals(CollectionConverter.TOO_MANY)
                ? new DeadLetterCause(Reason.RECORD_TOO_LARGE, "column " + name + ": " + subject + " " + problem, name)
                : badValue(target, rows, record, subject + " " + problem);
    }

    @Nullable
    DeadLetterCause badValue(TargetColumn target, RowBatch rows, int record, String problem) {
        tally.countBadValue(target.counter);
        return misfit(target, rows, record, policies.badColumnValue(), Reason.BAD_COLUMN_VALUE, problem);
    }

    @Nullable
    DeadLetterCause addNull(TargetColumn target, RowBatch rows) {
        String name = target.column.name();
        if (target.column.required()) {
            return new DeadLetterCause(
                    Reason.MISSING_COLUMN, "column " + name + " is required, and the record has no value for it", name);
        }
        rows.vector(target.index).appendNull();
        return null;
    }

    @Nullable
    DeadLetterCause misfit(
            TargetColumn target, RowBatch rows, int record, Policies.Action policy, Reason reason, String problem) {
        String message = "column " + target.column.name() + ": " + problem;
        if (policy == Policies.Action.REJECT || target.column.required()) {
            return new DeadLetterCause(reason, message + text.hint(), target.column.name());
        }
        if (policy == Policies.Action.WARN) {
            tally.warn(rows.records().line(record), message);
        }
        rows.vector(target.index).appendUnset();
        return null;
    }
}
