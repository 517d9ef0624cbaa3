package io.logmill.intake.spool;

import io.logmill.concurrent.Deadline;
import io.logmill.concurrent.MemoryBudget;
import io.logmill.concurrent.Workers;
import io.logmill.delivery.lanes.MessageBatch;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The latest requests of a spool as they were parsed for their replies, so that the sinks need not parse them again. */
final class ParsedRequests {
    private static final long FULL_BYTES = 32L << 20;

    private final NavigableMap<Long, MessageBatch> byEnd = new TreeMap<>();
    private final MemoryBudget.Account account;

    ParsedRequests(MemoryBudget budget, Workers upkeep) {
        // Memory pressure clears the requests, because a sink that hangs would otherwise keep them for ever.
        this.account = budget.open(upkeep.job(this::clear)::wake);
    }

    synchronized void add(MessageBatch request) {
        byEnd.put(request.stretches().get(0).to(), request);
        account.add(request.retainedBytes());
    }

    /** Returns the request that comes next for a reader at the position, or null if it is not kept here. */
    synchronized @Nullable MessageBatch find(long position) {
        Map.Entry<Long, MessageBatch> next = byEnd.higherEntry(position);
        return next != null && next.getValue().stretches().get(0).continues(position) ? next.getValue() : null;
    }

    /**
     * Gives the lanes a moment to catch up, unless they are so far behind that it would not help. A lane that falls further
     * behind must read and parse everything again, which costs processor time for all pipelines.
     */
    synchronized void yieldToLanes(Duration longest) throws InterruptedException {
        Deadline deadline = Deadline.after(longest);
        while (account.held() > FULL_BYTES / 3 && !isFull() && !deadline.hasPassed()) {
            deadline.waitOn(this);
        }
    }

    /** Drops what lies wholly below the position. */
    synchronized void dropBelow(long position) {
        Map<Long, MessageBatch> passed = byEnd.headMap(position, true);
        passed.values().forEach(request -> account.add(-request.retainedBytes()));
        passed.clear();
        notifyAll();
    }

    void clear() {
        dropBelow(Long.MAX_VALUE);
    }

    boolean isFull() {
        return account.held() >= FULL_BYTES || account.isFull();
    }
}
