package io.logmill.api;

/** The fields of one row, as ranges of one UTF-8 array. A parser overwrites every field for each row. */
public final class Fields {
    private static final int NULL = -1;
    private static final int MISSING = -2;

    private final int[] bounds;
    private byte[] text = new byte[0];

    public Fields(int count) {
        this.bounds = new int[2 * count];
    }

    public void useText(byte[] utf8) {
        // Storing a reference costs a barrier, and a batch's records share their array.
        if (text != utf8) {
            text = utf8;
        }
    }

    public void set(int field, int start, int end) {
        bounds[2 * field] = start;
        bounds[2 * field + 1] = end;
    }

    /** The field exists and has no value, like a group that took no part in the match. */
    public void setNull(int field) {
        bounds[2 * field] = NULL;
    }

    /** The record has no such field, which falls under the missing-column policy. */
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
