package io.logmill.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** The fields of one row, as ranges of one UTF-8 array. A parser overwrites every field for each row. */
public final class Fields {
    private static final int NULL = -1;
    private static final int MISSING = -2;

    private final int[] bounds;
    private byte[] text = new byte[0];
    private byte[] own = text;
    private int used;

    public Fields(int count) {
        this.bounds = new int[2 * count];
    }

    public void useText(byte[] utf8) {
        // The records of a batch share one array, so this check usually avoids the garbage collector's write barrier.
        if (text != utf8) {
            text = utf8;
        }
    }

    public void set(int field, int start, int end) {
        bounds[2 * field] = start;
        bounds[2 * field + 1] = end;
    }

    /** Begins a row whose values are copied in with {@code put} instead of pointing into the record. Every field starts as NULL. */
    public void clear() {
        Arrays.fill(bounds, NULL);
        text = own;
        used = 0;
    }

    public void put(int field, String value) {
        put(field, value.getBytes(UTF_8));
    }

    public void put(int field, byte[] value) {
        if (value.length > own.length - used) {
            own = Arrays.copyOf(own, 2 * (used + value.length));
            text = own;
        }
        System.arraycopy(value, 0, own, used, value.length);
        set(field, used, used + value.length);
        used += value.length;
    }

    /** Marks a field that exists but has no value, such as a regex group that took no part in the match. */
    public void setNull(int field) {
        bounds[2 * field] = NULL;
    }

    /** Marks a field that the record does not have. The pipeline's {@code missing-column} policy then applies. */
    public void setMissing(int field) {
        bounds[2 * field] = MISSING;
    }

    public boolean hasText(int field) {
        return bounds[2 * field] >= 0;
    }

    public boolean isNull(int field) {
        return bounds[2 * field] == NULL;
    }

    public boolean isMissing(int field) {
        return bounds[2 * field] == MISSING;
    }

    public byte[] text() {
        return text;
    }

    public int start(int field) {
        return bounds[2 * field];
    }

    public int end(int field) {
        return bounds[2 * field + 1];
    }
}
