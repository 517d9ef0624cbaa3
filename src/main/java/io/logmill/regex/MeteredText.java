package io.logmill.regex;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** Shows UTF-8 bytes as characters, and limits how many reads are allowed. */
final class MeteredText implements CharSequence {
    private static final long BASE_STEPS = 50_000;
    private static final long STEPS_PER_BYTE = 500;

    /** An ordinary search that is not anchored takes quadratic time. */
    private static final long STEPS_PER_SQUARED_BYTE = 4;

    private static final long MAX_STEPS = 100_000_000;

    private byte[] bytes = new byte[0];
    private int start;
    private int length;
    private long stepsLeft;
    private int farthestRead;

    /** Null while the text is ASCII, where a byte is a character. */
    private @Nullable String decoded;

    private int[] bytePositions = new int[0];

    static final class OutOfSteps extends RuntimeException {
        private static final long serialVersionUID = 1;

        OutOfSteps() {
            super(null, null, false, false);
        }
    }

    void load(byte[] utf8, int from, int to) {
        bytes = utf8;
        start = from;
        length = to - from;
        farthestRead = 0;
        stepsLeft = Math.min(MAX_STEPS, BASE_STEPS + (STEPS_PER_BYTE + STEPS_PER_SQUARED_BYTE * length) * length);
        int seen = 0;
        for (int at = from; at < to; at++) {
            seen |= utf8[at];
        }
        decoded = seen < 0 ? new String(utf8, from, length, UTF_8) : null;
        if (decoded != null) {
            mapPositions(decoded);
        }
    }

    private void mapPositions(String characters) {
        length = characters.length();
        if (bytePositions.length <= length) {
            bytePositions = new int[length + 1];
        }
        int position = start;
        for (int i = 0; i < length; i++) {
            bytePositions[i] = position;
            char character = characters.charAt(i);
            // An empty match can fall inside a surrogate pair; both halves map to the pair's first byte.
            if (!Character.isHighSurrogate(character)) {
                position += character < 0x80 ? 1 : character < 0x800 ? 2 : Character.isLowSurrogate(character) ? 4 : 3;
            }
        }
        bytePositions[length] = position;
    }

    int farthestRead() {
        return farthestRead;
    }

    /** Where a character begins in the array; -1 stays -1. */
    int bytePosition(int index) {
        if (index < 0) {
            return index;
        }
        return decoded == null ? start + index : bytePositions[index];
    }

    @Override
    public int length() {
        return length;
    }

    @Override
    public char charAt(int index) {
        if (--stepsLeft < 0) {
            throw new OutOfSteps();
        }
        farthestRead = Math.max(farthestRead, index);
        return decoded == null ? (char) bytes[start + index] : decoded.charAt(index);
    }

    @Override
    public CharSequence subSequence(int from, int to) {
        return toString().substring(from, to);
    }

    @Override
    public String toString() {
        return decoded == null ? new String(bytes, start, length, US_ASCII) : decoded;
    }
}
