package io.logmill.pipeline;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A moment by which something should be over. */
public record Deadline(long nanoTime) {
    private static final long POLL_MILLIS = 5;

    public static Deadline after(Duration duration) {
        return new Deadline(System.nanoTime() + duration.toNanos());
    }

    public boolean hasPassed() {
        return System.nanoTime() - nanoTime >= 0;
    }

    /** At least 1, because 0 means "for ever" to the JDK's waits. */
    public long remainingMillis() {
        return Math.max(1, TimeUnit.NANOSECONDS.toMillis(nanoTime - System.nanoTime()));
    }

    /** Waits once on a monitor that the caller holds. */
    public void waitOn(Object monitor) throws InterruptedException {
        TimeUnit.MILLISECONDS.timedWait(monitor, remainingMillis());
    }

    /** Waits until the condition holds; false if the deadline or an interrupt came first. */
    public boolean await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (hasPassed() || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
        }
        return true;
    }
}
