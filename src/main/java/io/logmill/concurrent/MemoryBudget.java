package io.logmill.concurrent;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Limits the heap for everything that grows with pipelines, partitions and open files. Once three quarters of the budget are in
 * use, each holder with more than an equal share must give memory back. Once all of it is in use, no holder may keep more.
 */
public final class MemoryBudget {
    private final long limit;
    private final long tightAbove;
    private final Semaphore largeWork = new Semaphore(1, true);
    private final AtomicLong used = new AtomicLong();
    private final Set<Account> holders = ConcurrentHashMap.newKeySet();

    public MemoryBudget(long limit) {
        this.limit = limit;
        this.tightAbove = limit / 4 * 3;
    }

    public static MemoryBudget ofHeap() {
        return new MemoryBudget(Runtime.getRuntime().maxMemory() / 3);
    }

    /** Opens an account without a callback, for a holder that checks its account often enough by itself. */
    public Account open() {
        return new Account(() -> {});
    }

    /**
     * Opens an account whose {@code onPressure} tells an idle holder to give memory back. The callback runs on other holders'
     * threads, so it must not block.
     */
    public Account open(Runnable onPressure) {
        return new Account(onPressure);
    }

    /** Returns the single permit for background work that holds much memory and cannot give it back early. */
    public Semaphore largeWork() {
        return largeWork;
    }

    public boolean isTight() {
        return used.get() > tightAbove;
    }

    public boolean isSpent() {
        return used.get() > limit;
    }

    /** The memory that one holder has taken from the budget. */
    public final class Account {
        private final Runnable onPressure;
        private volatile long held;

        private Account(Runnable onPressure) {
            this.onPressure = onPressure;
        }

        public void set(long bytes) {
            if (change(bytes) > 0 && isTight()) {
                for (Account other : holders) {
                    if (!other.equals(this) && other.isOverdrawn()) {
                        other.onPressure.run();
                    }
                }
            }
        }

        /** Changes the amount held. A holder that calls this from several threads must do its own locking. */
        public void add(long bytes) {
            set(held + bytes);
        }

        private synchronized long change(long bytes) {
            long growth = bytes - held;
            if (bytes == 0) {
                holders.remove(this);
            } else if (held == 0) {
                holders.add(this);
            }
            held = bytes;
            used.addAndGet(growth);
            return growth;
        }

        public long held() {
            return held;
        }

        /** Whether this holder must give memory back. */
        public boolean isOverdrawn() {
            return isTight() && held > tightAbove / Math.max(1, holders.size());
        }

        /** Whether this holder must not take more: it is overdrawn, or it holds some memory and the budget is used up. */
        public boolean isFull() {
            return isOverdrawn() || (held > 0 && isSpent());
        }

        public boolean isBudgetTight() {
            return isTight();
        }
    }
}
