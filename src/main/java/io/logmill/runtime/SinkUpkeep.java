package io.logmill.runtime;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import io.logmill.concurrent.Deadline;
import io.logmill.concurrent.Job;
import io.logmill.concurrent.Workers;
import io.logmill.delivery.MeteredSink;
import io.logmill.delivery.upkeep.UpkeepReport;
import io.logmill.delivery.upkeep.UpkeepRun;
import io.logmill.runtime.status.PipelineStatus;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one sink's upkeep in the background and on request, one run at a time, and remembers how the last one went. */
final class SinkUpkeep {
    private static final Logger LOG = LoggerFactory.getLogger(SinkUpkeep.class);
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(20);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final int MOST_PAUSES_WHEN_DISPLACED = 8;
    /** A single failure is not reported as a problem, because it may only mean that another engine changed the same files. */
    private static final int FAILURES_FOR_PROBLEM = 2;

    private final String pipeline;
    private final MeteredSink sink;
    private final Clock clock;
    private final Job job;
    private final Lock turn = new ReentrantLock();
    private int failuresInRow;
    private int pausesWhenDisplaced = 1;
    private volatile PipelineStatus.@Nullable UpkeepStatus status;
    private volatile boolean isStopped;

    SinkUpkeep(String pipeline, MeteredSink sink, Workers threads, Clock clock) {
        this.pipeline = pipeline;
        this.sink = sink;
        this.clock = clock;
        this.job = threads.job(this::runAsScheduled);
    }

    void start() {
        if (sink.sink().upkeep() != null) {
            // Registering the counters at zero lets a monitor compute a correct rate for their first increase.
            sink.metrics().upkeep();
            status = new PipelineStatus.UpkeepStatus(null, "has not run yet", null);
            job.wakeWithin(SHORTEST_PAUSE);
        }
    }

    /**
     * Runs upkeep and schedules the next run. Each time another instance takes the work over, this one waits twice as long, so
     * that a long merge can finish.
     */
    private void runAsScheduled() {
        if (run(UpkeepRun.Options.SCHEDULED).wasDisplaced()) {
            job.wakeWithin(LONGEST_PAUSE.multipliedBy(pausesWhenDisplaced));
            pausesWhenDisplaced = Math.min(MOST_PAUSES_WHEN_DISPLACED, 2 * pausesWhenDisplaced);
        } else {
            pausesWhenDisplaced = 1;
            job.wakeWithin(Comparators.min(
                    LONGEST_PAUSE,
                    Comparators.max(
                            SHORTEST_PAUSE, requireNonNull(sink.sink().upkeep()).shortestWait())));
        }
    }

    UpkeepRun run(UpkeepRun.Options options) {
        turn.lock();
        try {
            UpkeepRun run = UpkeepRun.perform(sink, options, () -> isStopped);
            if (!options.isDryRun() && !isStopped && sink.sink().upkeep() != null) {
                remember(run.report());
            }
            return run;
        } finally {
            turn.unlock();
        }
    }

    private void remember(UpkeepReport report) {
        String problem = report.problem();
        sink.metrics().upkeep().countRun(problem != null);
        failuresInRow = problem == null ? 0 : failuresInRow + 1;
        if (problem != null) {
            LOG.warn("Pipeline {}: the upkeep of sink {} failed. {}", pipeline, sink.name(), problem);
        } else if (!report.totals().isEmpty()) {
            LOG.info("Pipeline {}, sink {}: {}", pipeline, sink.name(), report.summary());
        }
        status = new PipelineStatus.UpkeepStatus(
                clock.instant().truncatedTo(ChronoUnit.SECONDS).toString(),
                problem == null ? report.summary() : "failed: " + problem,
                failuresInRow >= FAILURES_FOR_PROBLEM ? problem : null);
    }

    /** Null if the sink has no upkeep. */
    PipelineStatus.@Nullable UpkeepStatus status() {
        return status;
    }

    void stop() {
        isStopped = true;
        job.close();
    }

    /** Waits for a run that is under way, because a file swap that is left half done would show rows twice until the next start. */
    void awaitStop(Deadline deadline) {
        if (Uninterruptibles.tryLockUninterruptibly(turn, Duration.ofMillis(deadline.remainingMillis()))) {
            turn.unlock();
        }
    }
}
