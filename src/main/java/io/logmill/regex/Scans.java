package io.logmill.regex;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The inner loops of generated code. Their arguments are constants there, which the JIT compiler folds in. */
final class Scans {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    static final long LOW_BITS = 0x0101010101010101L;
    static final long HIGH_BITS = 0x8080808080808080L;

    private Scans() {}

    /** The next byte, or {@link Firsts#END}. */
    static int next(byte[] text, int at, int end) {
        return at < end ? text[at] & 0xFF : Firsts.END;
    }

    /** As {@link CharSet#after}. */
    static int one(byte[] text, int at, int end, byte[] table, CharSet set) {
        if (at >= end) {
            return -1;
        }
        int value = text[at];
        return value < 0 ? set.afterWide(text, at) : table[value] != 0 ? at + 1 : -1;
    }

    static boolean startsWith(byte[] text, int at, int end, byte[] literal) {
        return end - at >= literal.length && Arrays.equals(text, at, at + literal.length, literal, 0, literal.length);
    }

    /** Skips the bytes that the table has. */
    static int bytes(byte[] text, int from, int end, byte[] table) {
        int at = from;
        while (at < end && table[text[at] & 0xFF] != 0) {
            at++;
        }
        return at;
    }

    static int fewBytes(byte[] text, int from, int end, byte[] table, int most) {
        return bytes(text, from, end - from > most ? from + most : end, table);
    }

    /**
     * Skips the bytes that the table has, sixteen at a time. It may read past {@code end}, within the array. The table
     * must have every byte that is not picked out by one of the last four arguments, each of which may be 0.
     *
     * @param first a byte, repeated eight times
     * @param below picks out the ASCII bytes under this one, repeated eight times
     * @param high {@link #HIGH_BITS} to pick out every byte beyond ASCII
     */
    static int words(byte[] text, int from, int end, byte[] table, long first, long second, long below, long high) {
        if (end > text.length - 2 * Long.BYTES) {
            return bytes(text, from, end, table);
        }
        int at = from;
        while (at < end) {
            long near = stops((long) WORDS.get(text, at), first, second, below, high);
            long far = stops((long) WORDS.get(text, at + Long.BYTES), first, second, below, high);
            if ((near | far) == 0) {
                at += 2 * Long.BYTES;
                continue;
            }
            // Without a branch, which the processor would often guess wrong: 64 zeros are the only count with bit 6
            // set.
            int zeros = Long.numberOfTrailingZeros(near);
            at += (zeros + (Long.numberOfTrailingZeros(far) & -(zeros >>> 6))) >>> 3;
            if (at < end && (below == 0 || table[text[at] & 0xFF] == 0)) {
                return at;
            }
            at++;
        }
        return end;
    }

    private static long stops(long word, long first, long second, long below, long high) {
        long under = below == 0 ? 0 : (word - below) & ~word;
        return (equalBytes(word, first) | equalBytes(word, second) | under | (word & high)) & HIGH_BITS;
    }

    /** Sets the high bit of the lowest byte in which the words agree, and perhaps of later ones. */
    private static long equalBytes(long word, long repeated) {
        long difference = word ^ repeated;
        return repeated == 0 ? 0 : (difference - LOW_BITS) & ~difference;
    }

    /** Goes on where a scan of bytes has stopped at a character beyond ASCII. */
    static int wide(byte[] text, int at, int end, CharSet set) {
        return at < end && text[at] < 0 ? set.skip(text, at, end, Node.UNBOUNDED) : at;
    }
}
