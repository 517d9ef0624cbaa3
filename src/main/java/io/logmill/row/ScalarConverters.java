package io.logmill.row;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@link ValueConverter}s of every type except dates and timestamps. None of them cuts, rounds or wraps a value to fit. */
final class ScalarConverters {
    /** The limit is long enough for any double written out in full, and keeps a huge field from costing quadratic time. */
    private static final int MAX_NUMBER_LENGTH = 1_100;

    private static final Pattern NUMBER = Pattern.compile("[+-]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?+\\d{1,9})?");
    private static final String NOT_A_NUMBER = "is not a number; write it as 1234.5, with no grouping";

    private ScalarConverters() {}

    static @Nullable String appendVerbatim(byte[] text, int start, int end, ColumnVector target) {
        target.appendBytes(text, start, end);
        return null;
    }

    static @Nullable String appendVarchar(byte[] text, int start, int end, ColumnVector target) {
        if (end - start > target.type().size()) {
            int characters = Bytes.characters(text, start, end);
            if (characters > target.type().size()) {
                return "has " + characters + " characters, too many for " + target.type();
            }
        }
        return appendVerbatim(text, start, end, target);
    }

    static @Nullable String appendBool(byte[] text, int start, int end, ColumnVector target) {
        if (isAnyOf(text, start, end, "true", "t", "yes", "y", "on", "1")) {
            target.appendLong(1);
        } else if (isAnyOf(text, start, end, "false", "f", "no", "n", "off", "0")) {
            target.appendLong(0);
        } else {
            return "is not a bool; write true or false";
        }
        return null;
    }

    static @Nullable String appendInteger(byte[] text, int start, int end, ColumnVector target) {
        boolean negative = text[start] == '-';
        int first = negative || text[start] == '+' ? start + 1 : start;
        // The value is built as a negative number, because Long.MIN_VALUE has no positive counterpart.
        long value = 0;
        boolean overflow = false;
        for (int at = first; at < end; at++) {
            int digit = text[at] - '0';
            if (digit < 0 || digit > 9) {
                return "is not a whole number";
            }
            overflow |= at - first >= 18 && (value < Long.MIN_VALUE / 10 || value * 10 < Long.MIN_VALUE + digit);
            value = value * 10 - digit;
        }
        if (first == end) {
            return "is not a whole number";
        }
        long lowest = -1L << (target.type().integerBits() - 1);
        if (overflow || value < (negative ? lowest : lowest + 1)) {
            return "is outside the range of " + target.type();
        }
        target.appendLong(negative ? value : -value);
        return null;
    }

    static @Nullable String appendFloating(byte[] text, int start, int end, ColumnVector target) {
        boolean single = target.type().kind() == DataType.Kind.FLOAT;
        if (ShortDecimals.appendFloating(text, start, end, target)) {
            return null;
        }
        double value;
        String number = asNumber(text, start, end);
        if (number != null) {
            value = single ? Float.parseFloat(number) : Double.parseDouble(number);
            if (Double.isInfinite(value)) {
                return "is outside the range of " + target.type();
            }
        } else if (isAnyOf(text, start, end, "nan")) {
            value = Double.NaN;
        } else if (isAnyOf(text, start, end, "inf", "+inf", "infinity", "+infinity")) {
            value = Double.POSITIVE_INFINITY;
        } else if (isAnyOf(text, start, end, "-inf", "-infinity")) {
            value = Double.NEGATIVE_INFINITY;
        } else {
            return NOT_A_NUMBER;
        }
        target.appendLong(single ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value));
        return null;
    }

    static @Nullable String appendDecimal(byte[] text, int start, int end, ColumnVector target) {
        if (ShortDecimals.appendDecimal(text, start, end, target)) {
            return null;
        }
        String number = asNumber(text, start, end);
        if (number == null) {
            return NOT_A_NUMBER;
        }
        DataType type = target.type();
        // Checked before scaling, which would take minutes for an exponent such as 1e999999999.
        BigDecimal value = new BigDecimal(number).stripTrailingZeros();
        if (value.scale() > type.scale()) {
            return "has more fraction digits than " + type + " holds";
        }
        if (value.signum() != 0 && value.precision() - value.scale() > type.size() - type.scale()) {
            return "is outside the range of " + type;
        }
        target.appendDecimal(value.setScale(type.scale(), RoundingMode.UNNECESSARY));
        return null;
    }

    /**
     * Returns the text if it is a plain number, or else null. Java's parsers also accept hexadecimal and suffixes, and would read
     * "5d" as 5.
     */
    private static @Nullable String asNumber(byte[] text, int start, int end) {
        if (end - start > MAX_NUMBER_LENGTH) {
            return null;
        }
        String number = new String(text, start, end - start, ISO_8859_1);
        return NUMBER.matcher(number).matches() ? number : null;
    }

    private static boolean isAnyOf(byte[] text, int start, int end, String... lowerCaseWords) {
        for (String word : lowerCaseWords) {
            boolean same = word.length() == end - start;
            for (int i = 0; same && i < word.length(); i++) {
                same = Character.toLowerCase(text[start + i]) == word.charAt(i);
            }
            if (same) {
                return true;
            }
        }
        return false;
    }
}
