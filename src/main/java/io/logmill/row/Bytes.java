package io.logmill.row;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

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
        for (; at <= end - Long.BYTES; at += Long.BYTES) {
            long difference = (long) WORDS.get(data, at) ^ repeated;
            long zeroBytes = (difference - LOW_BITS) & ~difference & HIGH_BITS;
            if (zeroBytes != 0) {
                return at + (Long.numberOfTrailingZeros(zeroBytes) >>> 3);
            }
        }
        for (; at < end; at++) {
            if (data[at] == wanted) {
                return at;
            }
        }
        return -1;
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
}
