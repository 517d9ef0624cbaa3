package io.logmill.row;

import java.util.stream.LongStream;

/**
 * Converts numbers such as -12.345 straight from their bytes. Each method appends nothing and returns false if the
 * text has another form or too many digits, which leaves it to the JDK's parsers.
 */
final class ShortDecimals {
    private static final int MAX_DIGITS = 18;
    private static final long NOT_SHORT = -1;
    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(MAX_DIGITS + 1).toArray();
    /** The greatest power of ten that a float holds exactly. A double holds all of {@link #POWERS}. */
    private static final int MAX_FLOAT_POWER = 10;

    private ShortDecimals() {}

    /**
     * Appends a float or a double. Dividing one exact number by another rounds only once, so the result equals that of the JDK's
     * parser.
     */
    static boolean appendFloating(byte[] text, int start, int end, ColumnVector target) {
        long digits = digitsOf(text, start, end);
        boolean single = target.type().kind() == DataType.Kind.FLOAT;
        if (digits == NOT_SHORT || digits > (single ? 1L << 24 : 1L << 53)) {
            return false;
        }
        int scale = scaleOf(text, start, end);
        if (single && scale > MAX_FLOAT_POWER) {
            return false;
        }
        int sign = text[start] == '-' ? -1 : 1;
        target.appendLong(
                single
                        ? Float.floatToIntBits(sign * ((float) digits / (float) POWERS[scale]))
                        : Double.doubleToLongBits(sign * ((double) digits / (double) POWERS[scale])));
        return true;
    }

    static boolean appendDecimal(byte[] text, int start, int end, ColumnVector target) {
        DataType type = target.type();
        long digits = digitsOf(text, start, end);
        if (digits == NOT_SHORT || type.isHeldAsBytes()) {
            return false;
        }
        int padding = type.scale() - scaleOf(text, start, end);
        if (padding < 0 || digits >= POWERS[type.size() - padding]) {
            return false;
        }
        target.appendLong((text[start] == '-' ? -digits : digits) * POWERS[padding]);
        return true;
    }

    /** The number without its sign and its point. */
    private static long digitsOf(byte[] text, int start, int end) {
        long digits = 0;
        int count = 0;
        int points = 0;
        for (int at = text[start] == '-' ? start + 1 : start; at < end; at++) {
            int digit = text[at] - '0';
            if (digit >= 0 && digit <= 9 && ++count <= MAX_DIGITS) {
                digits = digits * 10 + digit;
            } else if (text[at] != '.' || ++points > 1) {
                return NOT_SHORT;
            }
        }
        return count == 0 ? NOT_SHORT : digits;
    }

    private static int scaleOf(byte[] text, int start, int end) {
        int point = Bytes.indexOf(text, start, end, (byte) '.');
        return point < 0 ? 0 : end - point - 1;
    }
}
