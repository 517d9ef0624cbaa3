package io.logmill.source.kafka;

import io.logmill.concurrent.Deadline;
import io.logmill.concurrent.MemoryBudget;
import io.logmill.delivery.lanes.Lane;
import io.logmill.delivery.lanes.MessageBatch;
import io.logmill.pipeline.ParsedBatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the batches that the group's consumer has parsed, in order, until every sink has taken them. The consumer waits while the
 * window is full. If that makes one sink wait for another, the slower sink is left behind and reads the rest by itself.
 */
final class PollWindow {
    private static final long FULL_BYTES = 32L << 20;
    private static final Duration PATIENCE_WITH_A_SLOW_SINK = Duration.ofSeconds(1);

    private final NavigableMap<Long, MessageBatch> byNumber = new TreeMap<>();
    private final Map<AssignedPartition, Long> lastNumber = new HashMap<>();
    private final List<Follower> followers = new ArrayList<>();
    private final MemoryBudget.Account account;
    private long nextNumber;
    private @Nullable Deadline patience;

    PollWindow(MemoryBudget budget) {
        this.account = budget.open();
    }

    synchronized Follower follow(Lane lane) {
        Follower follower = new Follower(lane);
        followers.add(follower);
        return follower;
    }

    synchronized void add(List<PollCutter.Cut> cuts, @Nullable List<ParsedBatch> parsed, long bytes) {
        for (PollCutter.Cut cut : cuts) {
            cut.partition().readUpTo(cut.stretch().to());
            lastNumber.put(cut.partition(), nextNumber);
        }
        byNumber.put(
                nextNumber++,
                new MessageBatch(cuts.stream().map(PollCutter.Cut::stretch).toList(), parsed, bytes));
        account.add(bytes);
        dropWhatAllHave();
        followers.forEach(follower -> follower.lane.wake());
    }

    synchronized void forget(AssignedPartition partition) {
        lastNumber.remove(partition);
    }

    /** Returns whether there is room. Waiting a moment for the sinks is quicker than pausing for a whole poll. */
    synchronized boolean awaitRoom(Duration longest) {
        Deadline deadline = Deadline.after(longest);
        // A lane may have stalled since it last took a batch.
        dropWhatAllHave();
        try {
            while (isFull() && !deadline.hasPassed()) {
                if (isASinkKeptWaitingTooLong()) {
                    dropBelow(byNumber.firstKey() + 1);
                } else {
                    deadline.waitOn(this);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return !isFull();
    }

    private boolean isASinkKeptWaitingTooLong() {
        if (followers.stream()
                .noneMatch(
                        follower -> follower.lane.isWriting() && follower.isCurrent && follower.next == nextNumber)) {
            return false;
        }
        patience = patience == null ? Deadline.after(PATIENCE_WITH_A_SLOW_SINK) : patience;
        return patience.hasPassed();
    }

    /** Called when the consumer has found nothing to read, which shows that the slowest sink keeps up. */
    synchronized void renewPatience() {
        patience = isFull() ? patience : null;
    }

    synchronized void clear() {
        dropBelow(nextNumber);
    }

    private boolean isFull() {
        return account.held() >= FULL_BYTES || account.isFull();
    }

    private void dropWhatAllHave() {
        long lowest = nextNumber;
        for (Follower follower : followers) {
            lowest = follower.lane.isWriting() && !follower.lane.isStalled() ? Math.min(lowest, follower.next) : lowest;
        }
        dropBelow(lowest);
    }

    private void dropBelow(long number) {
        Map<Long, MessageBatch> passed = byNumber.headMap(number, false);
        passed.values().forEach(batch -> account.add(-batch.retainedBytes()));
        passed.clear();
        notifyAll();
    }

    /** One lane's place in the window. */
    final class Follower {
        private final Lane lane;
        private long next;
        private volatile boolean isCurrent = true;

        private Follower(Lane lane) {
            this.lane = lane;
        }

        /** The next batch, or null. {@code onGap} is run if batches were dropped that this lane has not had. */
        @Nullable
        MessageBatch take(Runnable onGap) {
            synchronized (PollWindow.this) {
                Map.Entry<Long, MessageBatch> entry = byNumber.ceilingEntry(next);
                long found = entry == null ? nextNumber : entry.getKey();
                if (found > next) {
                    onGap.run();
                }
                next = entry == null ? found : found + 1;
                dropWhatAllHave();
                return entry == null ? null : entry.getValue();
            }
        }

        /** Whether the partition was read past the position, and no batch of it still waits for this lane. */
        boolean hasMissed(AssignedPartition partition, long position) {
            synchronized (PollWindow.this) {
                return position < partition.readEnd() && lastNumber.getOrDefault(partition, -1L) < next;
            }
        }

        /**
         * Records whether the lane is up to date. A lane that is catching up has enough work, so no other sink is left behind for
         * its sake.
         */
        void setCurrent(boolean current) {
            isCurrent = current;
        }

        /** Frees the batches that were kept only for this lane, if the lane has stopped writing. */
        void laneChanged() {
            synchronized (PollWindow.this) {
                dropWhatAllHave();
            }
        }
    }
}
