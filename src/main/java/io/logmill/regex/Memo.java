package io.logmill.regex;

import java.util.HashMap;
import java.util.Map;

/** A table that holds a small number for each row and position. Its pages are allocated when they are first needed. */
final class Memo {
    private static final int PAGE_BITS = 8;
    private static final int MAX_PAGES = 48 * 1024;

    private final Map<Long, byte[]> pages = new HashMap<>();

    void clear() {
        pages.clear();
    }

    boolean isFull() {
        return pages.size() >= MAX_PAGES;
    }

    int get(int row, int position) {
        byte[] page = pages.get(pageOf(row, position));
        return page == null ? 0 : page[position & ((1 << PAGE_BITS) - 1)];
    }

    void set(int row, int position, int value) {
        if (value <= Byte.MAX_VALUE && !isFull()) {
            pages.computeIfAbsent(pageOf(row, position), key -> new byte[1 << PAGE_BITS])[
                            position & ((1 << PAGE_BITS) - 1)] =
                    (byte) value;
        }
    }

    /** Multiplied by an odd number, which keeps keys apart and spreads their hash codes. */
    private static long pageOf(int row, int position) {
        return ((long) row << 32 | position >> PAGE_BITS) * 0x9E3779B97F4A7C15L;
    }
}
