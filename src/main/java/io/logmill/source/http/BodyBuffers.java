package io.logmill.source.http;

import io.logmill.row.SpillBuffer;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;

/** Lends a few large arrays to requests, so that a usual batch costs neither an allocation nor a temporary file. */
final class BodyBuffers {
    /** With its header, an array fills whole regions of the heap. */
    private static final int BYTES = (2 << 20) - 64;

    private static final Semaphore LOANS =
            new Semaphore((int) Math.min(32, Runtime.getRuntime().maxMemory() / 32 / BYTES));
    /** The last one returned goes out first, since the processor may still have it cached. */
    private static final Deque<byte[]> RETURNED = new ConcurrentLinkedDeque<>();

    private BodyBuffers() {}

    static SpillBuffer open() {
        if (!LOANS.tryAcquire()) {
            return new SpillBuffer();
        }
        byte[] array = Objects.requireNonNullElseGet(RETURNED.pollFirst(), () -> new byte[BYTES]);
        return new SpillBuffer(array, () -> {
            RETURNED.addFirst(array);
            LOANS.release();
        });
    }
}
