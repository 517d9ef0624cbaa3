package io.logmill.row;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Searches in byte arrays, eight bytes at a time. */
public final class Bytes {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Bytes() {}

    /** The first position of {@code wanted} in the range, or -1. */
    public static int indexOf(byte[] data, int start, int end, byte wanted) {
        long repeated = LOW_BITS * (wanted & 0xFF);
        int at = start;
        for (; at <= end - 2 * Long.BYTES; at += 2 * Long.BYTES) {
            long first = zeroBytes(word(data, at) ^ repeated);
            long second = zeroBytes(word(data, at + Long.BYTES) ^ repeated);
            if ((first | second) != 0) {
                int zeros = Long.numberOfTrailingZeros(first);
                return at + ((zeros + (Long.numberOfTrailingZeros(second) & -(zeros >>> 6))) >>> 3);
            }
        }
        for (; at < end; at++) {
            if (data[at] == wanted) {
                return at;
            }
        }
        return -1;
    }

    /** The last position of {@code wanted} in the range, or -1. */
    public static int lastIndexOf(byte[] data, int start, int end, byte wanted) {
        long repeated = LOW_BITS * (wanted & 0xFF);
        int at = end;
        while (at - start >= Long.BYTES && zeroBytes(word(data, at - Long.BYTES) ^ repeated) == 0) {
            at -= Long.BYTES;
        }
        while (at > start && data[at - 1] != wanted) {
            at--;
        }
        return at > start ? at - 1 : -1;
    }

    /** Sets the high bit of the lowest byte that is zero, and perhaps of later ones. */
    private static long zeroBytes(long word) {
        return (word - LOW_BITS) & ~word & HIGH_BITS;
    }

    /** Quicker than {@link java.util.Arrays#equals} on ranges as short as a log's fields. */
    public static boolean areEqual(byte[] one, int oneStart, byte[] other, int otherStart, int length) {
        if (length < Long.BYTES) {
            return shortWord(one, oneStart, length) == shortWord(other, otherStart, length);
        } else if (length > 4 * Long.BYTES) {
            return Arrays.equals(one, oneStart, oneStart + length, other, otherStart, otherStart + length);
        }
        long differences = 0;
        int last = length - Long.BYTES;
        for (int at = 0; at < last; at += Long.BYTES) {
            differences |= word(one, oneStart + at) ^ word(other, otherStart + at);
        }
        return differences == 0 && word(one, oneStart + last) == word(other, otherStart + last);
    }

    /** The eight bytes from this position, the first in the lowest bits. */
    public static long word(byte[] data, int at) {
        return (long) WORDS.get(data, at);
    }

    /** Fewer than eight bytes as a word, with zeros above them. */
    public static long shortWord(byte[] data, int at, int length) {
        long word = at <= data.length - Long.BYTES
                ? word(data, at)
                : word(Arrays.copyOfRange(data, at, at + Long.BYTES), 0);
        return word & ((1L << (Byte.SIZE * length)) - 1);
    }

    public static boolean isAscii(byte[] data, int start, int end) {
        long seen = 0;
        int at = start;
        for (; at <= end - Long.BYTES; at += Long.BYTES) {
            seen |= (long) WORDS.get(data, at);
        }
        for (; at < end; at++) {
            seen |= data[at];
        }
        return (seen & HIGH_BITS) == 0;
    }

    public static boolean isSpace(byte value) {
        return value == ' ' || value == '\t' || value == '\r' || value == '\n';
    }

    public static boolean isBlank(byte[] data, int start, int end) {
        for (int at = start; at < end; at++) {
            if (!isSpace(data[at])) {
                return false;
            }
        }
        return true;
    }

    /** How many characters a range of UTF-8 holds. */
    public static int characters(byte[] text, int start, int end) {
        int characters = 0;
        for (int at = start; at < end; at++) {
            characters += (text[at] & 0xC0) == 0x80 ? 0 : 1;
        }
        return characters;
    }
}
