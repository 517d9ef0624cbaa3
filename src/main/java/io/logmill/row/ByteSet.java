package io.logmill.row;

import java.util.stream.IntStream;

/** Finds the first of a few ASCII bytes, eight bytes at a time. */
public final class ByteSet {
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final int MAX_PRINTABLE = 4;

    private final boolean[] members = new boolean[256];
    /** The control characters are picked out together, as the bytes below this one, and then looked up. */
    private final long below;

    private final long first;
    private final long second;
    private final long third;
    private final long fourth;

    /** Negative values are left out. At most four may be other than control characters. */
    public ByteSet(int... values) {
        int[] present =
                IntStream.of(values).filter(value -> value >= 0).distinct().toArray();
        int[] printable = IntStream.of(present).filter(value -> value >= ' ').toArray();
        if (printable.length > MAX_PRINTABLE) {
            throw new IllegalArgumentException("Too many printable bytes");
        }
        IntStream.of(present).forEach(value -> members[value] = true);
        long[] repeated = IntStream.range(0, MAX_PRINTABLE)
                .mapToLong(i -> i < printable.length ? printable[i] * LOW_BITS : 0)
                .toArray();
        this.below = (IntStream.of(present).filter(value -> value < ' ').max().orElse(0) + 1) * LOW_BITS;
        this.first = repeated[0];
        this.second = repeated[1];
        this.third = repeated[2];
        this.fourth = repeated[3];
    }

    public boolean has(byte value) {
        return members[value & 0xFF];
    }

    /** The first position of a member in the range, or {@code end}. It may read past that, within the array. */
    public int find(byte[] data, int start, int end) {
        int at = start;
        while (at < end && at <= data.length - Long.BYTES) {
            long word = Bytes.word(data, at);
            long near = (word - below) | ((word ^ first) - LOW_BITS);
            if (second != 0) {
                near |= ((word ^ second) - LOW_BITS) | ((word ^ third) - LOW_BITS) | ((word ^ fourth) - LOW_BITS);
            }
            long found = near & ~word & HIGH_BITS;
            if (found == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Long.numberOfTrailingZeros(found) >>> 3;
            if (has(data[at])) {
                return Math.min(at, end);
            }
            at++;
        }
        while (at < end && !has(data[at])) {
            at++;
        }
        return Math.min(at, end);
    }
}
