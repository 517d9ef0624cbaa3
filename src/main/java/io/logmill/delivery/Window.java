package io.logmill.delivery;

import io.logmill.pipeline.Deadline;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The recent deliveries of one stream, held in memory for its lanes to share. */
public final class Window {
    private static final long FULL_BYTES = 32L << 20;

    private final NavigableMap<Long, Delivery> byEnd = new TreeMap<>();
    private final MemoryBudget.Account account;

    public Window(MemoryBudget budget) {
        this.account = budget.open();
    }

    public synchronized void add(Delivery delivery) {
        byEnd.put(delivery.to(), delivery);
        account.add(delivery.retainedBytes());
        notifyAll();
    }

    /** The delivery that covers the position, or null. */
    public synchronized @Nullable Delivery find(long position) {
        Map.Entry<Long, Delivery> next = byEnd.higherEntry(position);
        return next != null && next.getValue().from() <= position ? next.getValue() : null;
    }

    /** Like {@link #find}, but waits for it. */
    public synchronized @Nullable Delivery await(long position, Duration patience) throws InterruptedException {
        Deadline deadline = Deadline.after(patience);
        while (find(position) == null && !deadline.hasPassed()) {
            deadline.waitOn(this);
        }
        return find(position);
    }

    /**
     * Gives the lanes a moment to catch up, unless they are so far behind that it would not help. A lane that is
     * outrun must read and parse everything again, which takes the processor from everyone.
     */
    public synchronized void yieldToLanes(Duration longest) throws InterruptedException {
        Deadline deadline = Deadline.after(longest);
        while (account.held() > FULL_BYTES / 8 && !isFull() && !deadline.hasPassed()) {
            deadline.waitOn(this);
        }
    }

    /** Drops what lies wholly below the position. */
    public synchronized void dropBelow(long position) {
        Map<Long, Delivery> passed = byEnd.headMap(position, true);
        passed.values().forEach(delivery -> account.add(-delivery.retainedBytes()));
        passed.clear();
        notifyAll();
    }

    public void clear() {
        dropBelow(Long.MAX_VALUE);
    }

    public boolean isFull() {
        return account.held() >= FULL_BYTES || account.isOverdrawn();
    }
}
