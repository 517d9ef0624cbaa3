package io.logmill.concurrent;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A small pool of threads on which many pipelines take turns. When a thread waits for a store or runs one task for long, the pool
 * adds another thread, so that no pipeline can hold up the rest. Idle threads end.
 */
public final class Workers implements Executor {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final long INSPECTION_MILLIS = 100;
    private static final long WAITING_BELOW_CPU_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final Duration LONGEST_TURN = Duration.ofSeconds(2);

    private final int busyThreads;
    private final ScheduledExecutorService timer;
    private final ThreadPoolExecutor pool;
    private final Set<Turn> turns = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean isWatched = new AtomicBoolean();

    /** One task's time on a thread. */
    private static final class Turn {
        @SuppressWarnings("deprecation") // Java 17 has no threadId().
        private final long thread = Thread.currentThread().getId();

        private final Deadline end = Deadline.after(LONGEST_TURN);
        private long cpuNanos = -WAITING_BELOW_CPU_NANOS;

        /**
         * Whether the pool needs an extra thread because this task is waiting or has run too long. Waiting is judged by processor
         * time, because a thread that waits on a socket still counts as runnable.
         */
        boolean isInTheWay() {
            long before = cpuNanos;
            cpuNanos = THREADS.getThreadCpuTime(thread);
            return cpuNanos - before < WAITING_BELOW_CPU_NANOS || end.hasPassed();
        }
    }

    Workers(String name, int busyThreads, ScheduledExecutorService timer) {
        this.busyThreads = busyThreads;
        this.timer = timer;
        this.pool = new ThreadPoolExecutor(
                busyThreads, busyThreads, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Daemons.named(name));
        pool.allowCoreThreadTimeOut(true);
    }

    public Job job(Runnable step) {
        return new Job(this, timer, step);
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(() -> {
            Turn turn = new Turn();
            turns.add(turn);
            try {
                task.run();
            } finally {
                turns.remove(turn);
            }
        });
        watch();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next task restarts the watch even if this one fails.
    private void watch() {
        if (isWatched.compareAndSet(false, true)) {
            timer.schedule(this::resize, INSPECTION_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private void resize() {
        isWatched.set(false);
        int size = busyThreads + (int) turns.stream().filter(Turn::isInTheWay).count();
        // The core size may never be above the maximum.
        pool.setMaximumPoolSize(Math.max(size, pool.getCorePoolSize()));
        pool.setCorePoolSize(size);
        pool.setMaximumPoolSize(size);
        if (!pool.getQueue().isEmpty()) {
            watch();
        }
    }
}
