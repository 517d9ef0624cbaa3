package io.logmill.intake;

import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Stores the latest idempotency keys in arrays, at 40 bytes each. As objects they would take 15 MB for each busy pipeline. */
final class KeyRing {
    private static final int FIRST_CAPACITY = 64;

    /** Each key takes four longs: the two halves of its name, its time, and the number of the previous key in its bucket. */
    private static final int WORDS = 4;

    private final int maxKeys;
    private long[] words = new long[0];
    private int[] checksums = new int[0];

    /** For each bucket, the number of its newest key. Keys are numbered from 1, so 0 means none. */
    private long[] newestInBucket = new long[1];

    private long newest;

    KeyRing(int maxKeys) {
        this.maxKeys = maxKeys;
    }

    int size() {
        return (int) Math.min(newest, checksums.length);
    }

    /** The newest key of that name, or null. */
    @Nullable
    IdempotencyKey find(UUID name) {
        for (long number = newestInBucket[bucketOf(name)]; number > newest - size(); number = words[at(number) + 3]) {
            if (words[at(number)] == name.getMostSignificantBits()
                    && words[at(number) + 1] == name.getLeastSignificantBits()) {
                return get(number);
            }
        }
        return null;
    }

    /** Adds a key. Once the ring is full, the new key replaces the oldest. */
    void add(IdempotencyKey key) {
        if (newest == checksums.length && newest < maxKeys) {
            grow();
        }
        int at = at(++newest);
        words[at] = key.name().getMostSignificantBits();
        words[at + 1] = key.name().getLeastSignificantBits();
        words[at + 2] = key.receivedMicros();
        words[at + 3] = newestInBucket[bucketOf(key.name())];
        checksums[at / WORDS] = key.bodyChecksum();
        newestInBucket[bucketOf(key.name())] = newest;
    }

    /** The newest keys, oldest first. */
    List<IdempotencyKey> latest(int count) {
        return LongStream.rangeClosed(newest - Math.min(count, size()) + 1, newest)
                .mapToObj(this::get)
                .toList();
    }

    long memoryInBytes() {
        return 8L * (words.length + newestInBucket.length) + 4L * checksums.length;
    }

    private void grow() {
        List<IdempotencyKey> all = latest(size());
        int capacity = Math.min(maxKeys, Math.max(FIRST_CAPACITY, 2 * checksums.length));
        // All arrays are allocated before anything changes, so that running out of memory loses no key.
        long[] moreWords = new long[WORDS * capacity];
        long[] moreBuckets = new long[1 + capacity / 2];
        checksums = new int[capacity];
        words = moreWords;
        newestInBucket = moreBuckets;
        newest = 0;
        all.forEach(this::add);
    }

    private IdempotencyKey get(long number) {
        int at = at(number);
        return new IdempotencyKey(new UUID(words[at], words[at + 1]), checksums[at / WORDS], words[at + 2]);
    }

    private int at(long number) {
        return WORDS * (int) ((number - 1) % checksums.length);
    }

    private int bucketOf(UUID name) {
        return Math.floorMod(name.hashCode(), newestInBucket.length);
    }
}
