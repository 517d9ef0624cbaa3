package io.logmill.row;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Turns UTF-8 text into a column's value. An instance may keep state, so only one thread may use it. */
public interface ValueConverter {
    /**
     * Appends the value, or appends nothing and says why.
     *
     * @return null on success, otherwise the rest of a sentence that begins with the text, such as "is not a number"
     */
    @Nullable
    String append(byte[] text, int start, int end, ColumnVector target);

    /** A converter for values as {@link ColumnVector#toText} writes them, except for binary ones. */
    static ValueConverter forType(DataType type) {
        return forType(type, TimeFormat.ISO_IN_UTC, () -> 0);
    }

    /**
     * A converter for a type that is not a collection. Spaces around anything but text and binary are ignored.
     *
     * @param receivedMicros when the current record was received, for times without a year
     */
    static ValueConverter forType(DataType type, TimeFormat timeFormat, LongSupplier receivedMicros) {
        return switch (type.kind()) {
            case STRING, BINARY -> ScalarConverters::appendVerbatim;
            case VARCHAR -> ScalarConverters::appendVarchar;
            case BOOL -> trimming(ScalarConverters::appendBool);
            case INT8, INT16, INT32, INT64 -> trimming(ScalarConverters::appendInteger);
            case FLOAT, DOUBLE -> trimming(ScalarConverters::appendFloating);
            case DECIMAL -> trimming(ScalarConverters::appendDecimal);
            case DATE, TIMESTAMP -> trimming(new TimeConverter(timeFormat, receivedMicros));
            case ARRAY, MAP -> throw new IllegalArgumentException("Convert the elements of " + type + " one by one");
        };
    }

    private static ValueConverter trimming(ValueConverter converter) {
        return (text, start, end, target) -> {
            int first = start;
            int last = end;
            while (first < last && Bytes.isSpace(text[first])) {
                first++;
            }
            while (first < last && Bytes.isSpace(text[last - 1])) {
                last--;
            }
            return first == last
                    ? "is empty; add null-if: [''] to store that as NULL"
                    : converter.append(text, first, last, target);
        };
    }
}
