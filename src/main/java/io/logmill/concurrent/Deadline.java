package io.logmill.concurrent;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A moment by which something should be over. */
public record Deadline(long nanoTime) {

    public static Deadline after(Duration duration) {
        return new Deadline(System.nanoTime() + duration.toNanos());
    }

    public boolean hasPassed() {
        return System.nanoTime() - nanoTime >= 0;
    }

    /** Returns at least 1, because the JDK's waiting methods take 0 to mean "for ever". */
    public long remainingMillis() {
        return Math.max(1, TimeUnit.NANOSECONDS.toMillis(nanoTime - System.nanoTime()));
    }

    /** Waits once on a monitor that the caller holds. */
    public void waitOn(Object monitor) throws InterruptedException {
        TimeUnit.MILLISECONDS.timedWait(monitor, remainingMillis());
    }

    /** Waits until the work has succeeded or failed. Returns false if the deadline or an interrupt came first. */
    public boolean await(Future<?> work) {
        try {
            work.get(remainingNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            return work.isDone();
        }
        return work.isDone();
    }

    long remainingNanos() {
        return nanoTime - System.nanoTime();
    }
}
