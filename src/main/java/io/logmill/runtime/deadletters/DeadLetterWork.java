package io.logmill.runtime.deadletters;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** The state of replays, deletions and sweeps of dead letters, which all versions of a pipeline share. */
public final class DeadLetterWork {
    private static final int KEPT_JOBS = 20;

    private final Map<String, Lock> turns = new ConcurrentHashMap<>();
    private final Deque<DeadLetterJob> jobs = new ArrayDeque<>();

    /**
     * Returns the lock on which replays, deletions and sweeps take turns. Each sink has its own, so that a sink that hangs holds
     * up no other.
     */
    Lock turnOf(String sink) {
        return turns.computeIfAbsent(sink, name -> new ReentrantLock(true));
    }

    synchronized List<DeadLetterJob> latestJobs() {
        return List.copyOf(jobs);
    }

    synchronized void begin(DeadLetterJob job) {
        jobs.add(job);
        if (jobs.size() > KEPT_JOBS) {
            jobs.removeFirst();
        }
    }
}
