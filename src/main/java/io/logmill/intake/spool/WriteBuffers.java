package io.logmill.intake.spool;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/** Lends aligned buffers off the heap to the spools that are writing just now, so that an idle spool holds none. */
final class WriteBuffers {
    static final int BLOCK = 4_096;

    private static final int BUFFER_BYTES = 1 << 20;
    private static final int MOST_KEPT = 16;

    /** The buffer that was returned last is lent first, because the processor may still have it cached. */
    private static final Deque<ByteBuffer> RETURNED = new ArrayDeque<>();

    private WriteBuffers() {}

    static synchronized ByteBuffer borrow() {
        return RETURNED.isEmpty()
                ? ByteBuffer.allocateDirect(BUFFER_BYTES + BLOCK).alignedSlice(BLOCK)
                : RETURNED.removeFirst().clear();
    }

    static synchronized void giveBack(ByteBuffer buffer) {
        if (RETURNED.size() < MOST_KEPT) {
            RETURNED.addFirst(buffer);
        }
    }
}
