package io.logmill.delivery;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A share of the heap that many threads draw on. Nobody waits for it: whoever finds it spent does with less. */
public final class MemoryBudget {
    private final long limit;
    private final AtomicLong used = new AtomicLong();
    private final AtomicInteger holders = new AtomicInteger();

    public MemoryBudget(long limit) {
        this.limit = limit;
    }

    public static MemoryBudget shareOfHeap(int divisor) {
        return new MemoryBudget(Runtime.getRuntime().maxMemory() / divisor);
    }

    public Account open() {
        return new Account();
    }

    /** One holder's part. */
    public final class Account {
        private long held;

        private Account() {}

        public synchronized void set(long bytes) {
            used.addAndGet(bytes - held);
            holders.addAndGet(Long.signum(bytes) - Long.signum(held));
            held = bytes;
        }

        public synchronized void add(long bytes) {
            set(held + bytes);
        }

        public synchronized long held() {
            return held;
        }

        /** Whether the budget is spent and this holder has more than an equal part, so that it should give way. */
        public boolean isOverdrawn() {
            return used.get() > limit && held() > limit / Math.max(1, holders.get());
        }
    }
}
