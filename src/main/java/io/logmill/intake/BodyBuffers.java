package io.logmill.intake;

import io.logmill.row.SpillBuffer;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;

/**
 * Lends arrays to requests, so that a usual batch costs neither an allocation nor a temporary file. When the large arrays are all
 * in use, it lends smaller ones, so that many uploads at once cannot fill the heap.
 */
public final class BodyBuffers {
    /** The number of bytes that every request may keep in memory. */
    public static final int SMALL_BYTES = 8 * 1024;

    private static final int MEDIUM_BYTES = 256 * 1024;

    /** Slightly under 2 MB, so that an array and its object header fill whole regions of the heap. */
    private static final int LARGE_BYTES = (2 << 20) - 64;

    private static final Semaphore LARGE_LOANS =
            new Semaphore((int) Math.min(32, Runtime.getRuntime().maxMemory() / 32 / LARGE_BYTES));
    private static final Semaphore MEDIUM_LOANS =
            new Semaphore((int) Math.min(256, Runtime.getRuntime().maxMemory() / 32 / MEDIUM_BYTES));

    /** The array that was returned last is lent first, because the processor may still have it cached. */
    private static final Deque<byte[]> RETURNED = new ConcurrentLinkedDeque<>();

    private BodyBuffers() {}

    public static SpillBuffer open() {
        if (LARGE_LOANS.tryAcquire()) {
            byte[] array = Objects.requireNonNullElseGet(RETURNED.pollFirst(), () -> new byte[LARGE_BYTES]);
            return new SpillBuffer(array, () -> {
                RETURNED.addFirst(array);
                LARGE_LOANS.release();
            });
        }
        return MEDIUM_LOANS.tryAcquire()
                ? new SpillBuffer(new byte[SMALL_BYTES], MEDIUM_BYTES, MEDIUM_LOANS::release)
                : openSmall();
    }

    public static SpillBuffer openSmall() {
        return new SpillBuffer(new byte[512], SMALL_BYTES, () -> {});
    }
}
