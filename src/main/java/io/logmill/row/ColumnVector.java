package io.logmill.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Base64;

/**
 * The values of one column in a batch. One thread appends; once the batch is handed on, any thread may read.
 *
 * <p>Text, binary and decimals of more than 18 digits lie end to end in one byte array. Everything else is a long:
 * 0 or 1, an integer, IEEE bits, an unscaled decimal, days or microseconds since 1970.
 */
public final class ColumnVector {
    private static final byte PRESENT = 0;
    private static final byte NULL = 1;
    private static final byte UNSET = 2;

    private final DataType type;
    private final boolean heldAsBytes;
    private byte[] states;
    private long[] longs;
    private int[] offsets;
    private byte[] bytes;
    private int size;

    public ColumnVector(DataType type, int expectedRows) {
        int capacity = Math.max(expectedRows, 1);
        this.type = type;
        this.heldAsBytes = type.isHeldAsBytes();
        this.states = new byte[capacity];
        this.longs = new long[heldAsBytes ? 0 : capacity];
        this.offsets = new int[heldAsBytes ? capacity + 1 : 0];
        this.bytes = new byte[heldAsBytes ? capacity * 16 : 0];
    }

    public DataType type() {
        return type;
    }

    public int size() {
        return size;
    }

    public void appendLong(long value) {
        reserveRow();
        states[size] = PRESENT;
        longs[size++] = value;
    }

    public void appendBytes(byte[] source, int start, int end) {
        reserveRow();
        int at = offsets[size];
        int next = at + end - start;
        if (next > bytes.length) {
            // Size the array for all expected rows at the mean length so far, rather than doubling many times.
            long projected = size < 16 ? 0 : (long) next * states.length / size * 9 / 8;
            bytes = Arrays.copyOf(bytes, (int) Math.max(next + next / 2L, Math.min(projected, 8L * next)));
        }
        System.arraycopy(source, start, bytes, at, end - start);
        states[size] = PRESENT;
        offsets[++size] = next;
    }

    public void appendBytes(byte[] value) {
        appendBytes(value, 0, value.length);
    }

    /** Appends a decimal that already has the column's scale and fits its precision. */
    public void appendDecimal(BigDecimal value) {
        if (heldAsBytes) {
            appendBytes(value.unscaledValue().toByteArray());
        } else {
            appendLong(value.unscaledValue().longValueExact());
        }
    }

    public void appendNull() {
        appendAbsent(NULL);
    }

    /** Appends "no value": NULL in a file, and left out of a Kudu operation. */
    public void appendUnset() {
        appendAbsent(UNSET);
    }

    /** Drops the rows from {@code rows} on. */
    public void truncate(int rows) {
        size = Math.min(size, rows);
    }

    /** Gives every row of an integer column the same value. */
    public void fill(long value) {
        Arrays.fill(longs, 0, size, value);
    }

    public boolean hasValue(int row) {
        return states[row] == PRESENT;
    }

    public boolean isUnset(int row) {
        return states[row] == UNSET;
    }

    /** Whether two rows hold the same value, or both hold none. */
    public boolean isSame(int row, int other) {
        if (!hasValue(row) || !hasValue(other)) {
            return hasValue(row) == hasValue(other);
        }
        return heldAsBytes
                ? Arrays.equals(bytes, offsets[row], offsets[row + 1], bytes, offsets[other], offsets[other + 1])
                : longs[row] == longs[other];
    }

    public long getLong(int row) {
        return longs[row];
    }

    public float getFloat(int row) {
        return Float.intBitsToFloat((int) longs[row]);
    }

    public double getDouble(int row) {
        return Double.longBitsToDouble(longs[row]);
    }

    public BigDecimal getDecimal(int row) {
        return heldAsBytes
                ? new BigDecimal(new BigInteger(bytes, start(row), length(row)), type.scale())
                : BigDecimal.valueOf(longs[row], type.scale());
    }

    /** The array that {@link #start} and {@link #length} point into; shared, not copied. */
    public byte[] bytes() {
        return bytes;
    }

    public int start(int row) {
        return offsets[row];
    }

    public int length(int row) {
        return offsets[row + 1] - offsets[row];
    }

    public byte[] copyBytes(int row) {
        return Arrays.copyOfRange(bytes, offsets[row], offsets[row + 1]);
    }

    /** A present value as text: times as {@link Instant} and {@link LocalDate} print, binary as Base64. */
    public String toText(int row) {
        return switch (type.kind()) {
            case BOOL -> Boolean.toString(longs[row] != 0);
            case INT8, INT16, INT32, INT64 -> Long.toString(longs[row]);
            case FLOAT -> Float.toString(getFloat(row));
            case DOUBLE -> Double.toString(getDouble(row));
            case DECIMAL -> getDecimal(row).toPlainString();
            case STRING, VARCHAR -> new String(bytes, start(row), length(row), UTF_8);
            case BINARY -> Base64.getEncoder().encodeToString(copyBytes(row));
            case DATE -> LocalDate.ofEpochDay(longs[row]).toString();
            case TIMESTAMP -> Micros.toInstant(longs[row]).toString();
        };
    }

    public long retainedBytes() {
        return states.length + 8L * longs.length + 4L * offsets.length + bytes.length;
    }

    private void appendAbsent(byte state) {
        reserveRow();
        states[size] = state;
        if (heldAsBytes) {
            offsets[size + 1] = offsets[size];
        }
        size++;
    }

    private void reserveRow() {
        if (size == states.length) {
            states = Arrays.copyOf(states, size * 2);
            if (heldAsBytes) {
                offsets = Arrays.copyOf(offsets, size * 2 + 1);
            } else {
                longs = Arrays.copyOf(longs, size * 2);
            }
        }
    }
}
