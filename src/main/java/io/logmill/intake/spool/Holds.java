package io.logmill.intake.spool;

import com.google.common.util.concurrent.Striped;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;

/** Keeps each sender's current hold: the lines that wait for a later request. It survives reloads of the pipeline. */
final class Holds {
    /** The approximate memory that a sender or a writer takes besides its lines. */
    private static final long ENTRY_BYTES = 1_000;

    private final Map<String, Stored> bySender = new ConcurrentHashMap<>();
    private final Striped<Lock> turns = Striped.lazyWeakLock(1 << 16);
    private final AtomicLong bytes = new AtomicLong();

    /** A hold, and the offset of the request with which it is stored. */
    record Stored(Hold hold, long offset) {}

    /** Returns the lock that a caller must have to read or replace the sender's hold. */
    Lock turnOf(String sender) {
        return turns.get(sender);
    }

    Hold of(String sender) {
        Stored stored = bySender.get(sender);
        return stored == null ? Hold.nothing(sender) : stored.hold();
    }

    /** Replaces a sender's hold. This is called once the request is synced, and before any sink can read past it. */
    void replace(Hold hold, long offset) {
        Stored before = hold.lines().size() == 0
                ? bySender.remove(hold.sender())
                : bySender.put(hold.sender(), new Stored(hold, offset));
        bytes.addAndGet(bytesOf(hold) - (before == null ? 0 : bytesOf(before.hold())));
    }

    /** Reserves memory for a sender's next hold. No other sender can take that memory until the reservation is closed. */
    final class Room implements AutoCloseable {
        private final long senderLimit;
        private final long pipelineLimit;
        private final long own;
        private long taken;

        /** The memory of the sender's previous hold, {@code before}, stays available to the sender. */
        Room(Hold before, long senderLimit, long pipelineLimit) {
            this.senderLimit = senderLimit;
            this.pipelineLimit = pipelineLimit;
            this.own = bytesOf(before);
        }

        boolean take(long wanted) {
            boolean fits = taken + wanted <= senderLimit && reserve(beyondOwn(taken + wanted) - beyondOwn(taken));
            taken += fits ? wanted : 0;
            return fits;
        }

        private boolean reserve(long more) {
            long most = pipelineLimit - more;
            return more == 0 || bytes.getAndUpdate(all -> all <= most ? all + more : all) <= most;
        }

        private long beyondOwn(long size) {
            return Math.max(0, size - own);
        }

        @Override
        public void close() {
            bytes.addAndGet(-beyondOwn(taken));
        }
    }

    private static long bytesOf(Hold hold) {
        return hold.lines().size() == 0
                ? 0
                : hold.lines().size() + ENTRY_BYTES * (1 + hold.silentAt().size());
    }

    List<Stored> all() {
        return List.copyOf(bySender.values());
    }

    long bytes() {
        return bytes.get();
    }

    /**
     * Returns the offset of the oldest request that stores a current hold. The spool must keep the requests from there on, even
     * if every sink has them.
     */
    long oldestOffset() {
        return bySender.values().stream().mapToLong(Stored::offset).min().orElse(Long.MAX_VALUE);
    }
}
