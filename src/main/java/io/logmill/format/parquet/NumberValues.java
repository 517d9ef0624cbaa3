package io.logmill.format.parquet;

import io.logmill.row.ColumnVector;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Integers, floating-point numbers and times, looked up by their bits in an open-addressing table. */
final class NumberValues implements Values {
    private static final int FIRST_SLOTS = 16;
    private static final int CACHED_SLOTS = 16_384;

    /** Random, so that no sender can choose values that collide. The file does not depend on it. */
    private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

    private final PrimitiveType type;
    private final PrimitiveTypeName kind;
    private final int width;
    private final boolean isFloating;
    private PageBuffer dictionary = new PageBuffer();
    /** An entry's id plus one; 0 if free. */
    private int[] slots = new int[FIRST_SLOTS];

    private long[] entries = new long[FIRST_SLOTS / 2 + 1];
    private int count;
    private long least = Long.MAX_VALUE;
    private long greatest = Long.MIN_VALUE;
    private Statistics<?> statistics;
    /** Only keeps the compiler from dropping the reads that warm the cache. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    NumberValues(PrimitiveType type) {
        this.type = type;
        this.kind = type.getPrimitiveTypeName();
        this.width = kind == PrimitiveTypeName.INT96
                ? 12
                : kind == PrimitiveTypeName.INT64 || kind == PrimitiveTypeName.DOUBLE ? 8 : 4;
        this.isFloating = kind == PrimitiveTypeName.FLOAT || kind == PrimitiveTypeName.DOUBLE;
        this.statistics = Statistics.createStats(type);
    }

    @Override
    public void lookUp(ColumnVector vector, int[] rows, int rowCount, int[] ids, int at) {
        if (slots.length > CACHED_SLOTS) {
            touchEntries(vector, rows, rowCount);
        }
        long last = 0;
        int id = -1;
        for (int i = 0; i < rowCount; i++) {
            long value = vector.getLong(rows[i]);
            if (value != last || id < 0) {
                last = value;
                id = idOf(value);
                widenRange(value);
            }
            ids[at + i] = id;
        }
    }

    /** Lets the processor wait for many cache misses at once instead of for one after another. */
    private void touchEntries(ColumnVector vector, int[] rows, int rowCount) {
        long sum = 0;
        for (int i = 0; i < rowCount; i++) {
            sum += entries[Math.max(0, slots[homeOf(vector.getLong(rows[i]))] - 1)];
        }
        touched = sum;
    }

    private int idOf(long value) {
        int slot = slotOf(value);
        if (slots[slot] != 0) {
            return slots[slot] - 1;
        }
        put(value, dictionary);
        entries[count] = value;
        slots[slot] = ++count;
        if (count > slots.length / 2) {
            entries = Arrays.copyOf(entries, slots.length + 1);
            slots = new int[2 * slots.length];
            for (int id = 0; id < count; id++) {
                slots[slotOf(entries[id])] = id + 1;
            }
        }
        return count - 1;
    }

    /** The slot that holds the value, or the free one where it belongs. */
    private int slotOf(long value) {
        int mask = slots.length - 1;
        int slot = homeOf(value);
        while (slots[slot] != 0 && entries[slots[slot] - 1] != value) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private int homeOf(long value) {
        // Twice, because one multiplication leaves a run of numbers in clusters for some multipliers.
        long hash = value * multiplier;
        return (int) (((hash ^ (hash >>> 32)) * multiplier) >>> 32) & (slots.length - 1);
    }

    @Override
    public void writePlain(ColumnVector vector, int[] rows, int rowCount, PageBuffer out) {
        for (int i = 0; i < rowCount; i++) {
            long value = vector.getLong(rows[i]);
            put(value, out);
            widenRange(value);
        }
    }

    private void put(long value, PageBuffer out) {
        if (width == Long.BYTES) {
            out.putLong(value);
        } else if (width == Integer.BYTES) {
            out.putInt((int) value);
        } else {
            out.put(ParquetTypes.toInt96(value).getBytesUnsafe(), 0, width);
        }
    }

    private void widenRange(long value) {
        if (isFloating) {
            // The library knows what NaN and negative zero do to a range.
            report(value);
        } else {
            least = Math.min(least, value);
            greatest = Math.max(greatest, value);
        }
    }

    private void report(long value) {
        switch (kind) {
            case INT32 -> statistics.updateStats((int) value);
            case FLOAT -> statistics.updateStats(Float.intBitsToFloat((int) value));
            case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(value));
            case INT96 -> statistics.updateStats(ParquetTypes.toInt96(value));
            default -> statistics.updateStats(value);
        }
    }

    @Override
    public PageBuffer dictionary() {
        return dictionary;
    }

    @Override
    public int dictionaryCount() {
        return count;
    }

    @Override
    public void copyEntry(int id, PageBuffer out) {
        put(entries[id], out);
    }

    @Override
    public void dropDictionary() {
        dictionary = new PageBuffer();
        slots = new int[0];
        entries = new long[0];
    }

    @Override
    public long plainBytes(int valueCount) {
        return (long) width * valueCount;
    }

    @Override
    public long textBytes() {
        return 0;
    }

    @Override
    public Statistics<?> endPage() {
        if (least <= greatest) {
            report(least);
            report(greatest);
        }
        Statistics<?> ofPage = statistics;
        statistics = Statistics.createStats(type);
        least = Long.MAX_VALUE;
        greatest = Long.MIN_VALUE;
        return ofPage;
    }

    @Override
    public long memoryInBytes() {
        return dictionary.capacity() + 4L * slots.length + 8L * entries.length;
    }
}
