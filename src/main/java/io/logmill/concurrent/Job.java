package io.logmill.concurrent;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Work that runs on shared threads whenever it is woken, and never twice at once. While it sleeps it costs no thread. */
public final class Job {
    private static final Logger LOG = LoggerFactory.getLogger(Job.class);

    private final Executor threads;
    private final ScheduledExecutorService timer;
    private final Runnable step;
    private @Nullable Future<?> alarm;
    private Deadline alarmAt = Deadline.after(Duration.ZERO);
    private boolean isWanted;
    private boolean isActive;
    private boolean isClosed;

    Job(Executor threads, ScheduledExecutorService timer, Runnable step) {
        this.threads = threads;
        this.timer = timer;
        this.step = step;
    }

    /** Makes the step run soon, or once more if it is running. It never blocks, so callers may hold locks. */
    public synchronized void wake() {
        isWanted = true;
        if (!isActive && !isClosed) {
            threads.execute(this::run);
            isActive = true;
        }
    }

    /** Makes the step run at that time or sooner. Only the earliest time is kept, so each run must ask again. */
    public synchronized void wakeBy(Deadline time) {
        boolean isAlarmSet = !alarmAt.hasPassed();
        if (isClosed || (isAlarmSet && alarmAt.nanoTime() - time.nanoTime() <= 0)) {
            return;
        }
        if (isAlarmSet && alarm != null) {
            alarm.cancel(false);
        }
        alarmAt = time;
        alarm = timer.schedule(this::wake, time.remainingNanos(), TimeUnit.NANOSECONDS);
    }

    public void wakeWithin(Duration time) {
        wakeBy(Deadline.after(time));
    }

    /** Prevents further runs. It does not wait for a run that is under way. */
    public synchronized void close() {
        isClosed = true;
        if (alarm != null) {
            alarm.cancel(false);
        }
    }

    private void run() {
        try {
            if (begin()) {
                step.run();
            }
        } catch (RuntimeException | Error e) {
            wakeWithin(Duration.ofSeconds(1));
            LOG.error(
                    "Work on {} failed, and will be tried again",
                    Thread.currentThread().getName(),
                    e);
        } finally {
            end();
        }
    }

    private synchronized boolean begin() {
        isWanted = false;
        return !isClosed;
    }

    private synchronized void end() {
        isActive = false;
        if (isWanted) {
            wake();
        }
    }
}
