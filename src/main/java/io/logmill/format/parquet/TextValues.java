package io.logmill.format.parquet;

import io.logmill.row.Bytes;
import io.logmill.row.ColumnVector;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Text and binary values, looked up by their raw bytes in an open-addressing table. */
final class TextValues implements Values {

    private static final int FIRST_SLOTS = 16;
    private static final int CACHED_SLOTS = 4_096;

    /** Random, so that no sender can choose values that collide. The file does not depend on them. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    private final long otherSeed = ThreadLocalRandom.current().nextLong();

    private final PrimitiveType type;
    private PageBuffer dictionary = new PageBuffer();
    /** An entry's hash in the upper half and its id plus one in the lower; 0 if free. */
    private long[] slots = new long[FIRST_SLOTS];
    /** Where each entry begins in the dictionary, and last where that ends. */
    private int[] starts = new int[FIRST_SLOTS / 2 + 2];

    private int count;
    /** The entries that the open page's statistics have seen. */
    private long[] seenInPage = new long[1];

    private byte @Nullable [] least;
    private byte[] greatest = new byte[0];
    private long leastPrefix;
    private long greatestPrefix;
    private long textBytes;
    /** Only keeps the compiler from dropping the reads that warm the cache. */
    @SuppressWarnings("UnusedVariable")
    private int touched;

    TextValues(PrimitiveType type) {
        this.type = type;
    }

    @Override
    public void lookUp(ColumnVector vector, int[] rows, int rowCount, int[] ids, int at) {
        if (count == 1 && areAllFirstEntry(vector, rows, rowCount)) {
            Arrays.fill(ids, at, at + rowCount, 0);
            textBytes += (long) rowCount * (starts[1] - Integer.BYTES);
            if (rowCount > 0) {
                widenRange(dictionary.array(), Integer.BYTES, starts[1]);
            }
            return;
        }
        byte[] text = vector.bytes();
        // In passes, so that the processor waits for many cache misses at once instead of for one after another.
        for (int i = 0; i < rowCount; i++) {
            ids[at + i] = hash(text, vector.start(rows[i]), vector.length(rows[i]));
        }
        if (slots.length > CACHED_SLOTS) {
            touchEntries(ids, at, at + rowCount);
        }
        for (int i = 0; i < rowCount; i++) {
            int start = vector.start(rows[i]);
            int length = vector.length(rows[i]);
            int id = idOf(text, start, length, ids[at + i]);
            if ((seenInPage[id >>> 6] & (1L << id)) == 0) {
                seenInPage[id >>> 6] |= 1L << id;
                widenRange(text, start, start + length);
            }
            ids[at + i] = id;
            textBytes += length;
        }
    }

    /** Many columns of a log hold one value throughout, and comparing with it is quicker than hashing. */
    private boolean areAllFirstEntry(ColumnVector vector, int[] rows, int rowCount) {
        byte[] text = vector.bytes();
        byte[] entries = dictionary.array();
        int length = starts[1] - Integer.BYTES;
        for (int i = 0; i < rowCount; i++) {
            if (vector.length(rows[i]) != length
                    || !Bytes.areEqual(text, vector.start(rows[i]), entries, Integer.BYTES, length)) {
                return false;
            }
        }
        return true;
    }

    private void touchEntries(int[] hashes, int from, int to) {
        byte[] entries = dictionary.array();
        int sum = 0;
        for (int at = from; at < to; at++) {
            sum += entries[starts[Math.max(0, (int) slots[hashes[at] & (slots.length - 1)] - 1)]];
        }
        touched += sum;
    }

    private int idOf(byte[] text, int start, int length, int hash) {
        int mask = slots.length - 1;
        for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
            long entry = slots[slot];
            if (entry == 0) {
                return add(text, start, length, slot, hash);
            }
            int id = (int) entry - 1;
            if ((int) (entry >>> 32) == hash
                    && starts[id + 1] - starts[id] == Integer.BYTES + length
                    && Bytes.areEqual(text, start, dictionary.array(), starts[id] + Integer.BYTES, length)) {
                return id;
            }
        }
    }

    private int add(byte[] text, int start, int length, int slot, int hash) {
        dictionary.putInt(length);
        dictionary.put(text, start, length);
        starts[++count] = dictionary.size();
        slots[slot] = ((long) hash << 32) | count;
        if (count > slots.length / 2) {
            grow();
        }
        return count - 1;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[2 * old.length];
        starts = Arrays.copyOf(starts, old.length + 2);
        seenInPage = Arrays.copyOf(seenInPage, old.length / Long.SIZE + 1);
        int mask = slots.length - 1;
        for (long entry : old) {
            if (entry != 0) {
                int slot = (int) (entry >>> 32) & mask;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = entry;
            }
        }
    }

    private int hash(byte[] text, int start, int length) {
        int end = start + length;
        long hash = otherSeed + length;
        if (length < Long.BYTES) {
            return (int) mix(Bytes.shortWord(text, start, length) ^ seed, hash);
        }
        int at = start;
        for (; end - at > 2 * Long.BYTES; at += 2 * Long.BYTES) {
            hash = mix(Bytes.word(text, at) ^ seed, Bytes.word(text, at + Long.BYTES) ^ hash);
        }
        hash = mix(Bytes.word(text, Math.min(at, end - Long.BYTES)) ^ seed, Bytes.word(text, end - Long.BYTES) ^ hash);
        return (int) (hash ^ (hash >>> 32));
    }

    private static long mix(long one, long other) {
        return (one * other) ^ Math.multiplyHigh(one, other);
    }

    @Override
    public void writePlain(ColumnVector vector, int[] rows, int rowCount, PageBuffer out) {
        byte[] text = vector.bytes();
        for (int i = 0; i < rowCount; i++) {
            int start = vector.start(rows[i]);
            int length = vector.length(rows[i]);
            out.putInt(length);
            out.put(text, start, length);
            widenRange(text, start, start + length);
            textBytes += length;
        }
    }

    private void widenRange(byte[] text, int start, int end) {
        long prefix = prefixOf(text, start, end);
        if (least == null || prefix <= leastPrefix || prefix >= greatestPrefix) {
            compareWithRange(text, start, end, prefix);
        }
    }

    private void compareWithRange(byte[] text, int start, int end, long prefix) {
        boolean isFirst = least == null;
        if (least == null || Arrays.compareUnsigned(text, start, end, least, 0, least.length) < 0) {
            least = Arrays.copyOfRange(text, start, end);
            leastPrefix = prefix;
        }
        if (isFirst || Arrays.compareUnsigned(text, start, end, greatest, 0, greatest.length) > 0) {
            greatest = Arrays.copyOfRange(text, start, end);
            greatestPrefix = prefix;
        }
    }

    /** A value's first eight bytes as a number. Values whose numbers differ are in the same order as their numbers. */
    private static long prefixOf(byte[] text, int start, int end) {
        long word = end - start < Long.BYTES ? Bytes.shortWord(text, start, end - start) : Bytes.word(text, start);
        return Long.reverseBytes(word) ^ Long.MIN_VALUE;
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
        out.put(dictionary.array(), starts[id], starts[id + 1] - starts[id]);
    }

    @Override
    public void dropDictionary() {
        dictionary = new PageBuffer();
        slots = new long[0];
        starts = new int[0];
        seenInPage = new long[0];
    }

    @Override
    public long plainBytes(int valueCount) {
        return textBytes + (long) Integer.BYTES * valueCount;
    }

    @Override
    public long textBytes() {
        return textBytes;
    }

    @Override
    public Statistics<?> endPage() {
        Statistics<?> statistics = Statistics.createStats(type);
        if (least != null) {
            statistics.updateStats(Binary.fromConstantByteArray(least));
            statistics.updateStats(Binary.fromConstantByteArray(greatest));
        }
        least = null;
        textBytes = 0;
        Arrays.fill(seenInPage, 0);
        return statistics;
    }

    @Override
    public long memoryInBytes() {
        return dictionary.capacity() + 8L * (slots.length + seenInPage.length) + 4L * starts.length;
    }
}
