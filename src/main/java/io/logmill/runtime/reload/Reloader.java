package io.logmill.runtime.reload;

import io.logmill.concurrent.Deadline;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.yaml.ConfigException;
import io.logmill.delivery.lanes.Lane;
import io.logmill.intake.RefusedException;
import io.logmill.intake.spool.Spool;
import io.logmill.row.Message;
import io.logmill.runtime.RunningPipeline;
import io.logmill.runtime.assembly.Resources;
import io.logmill.runtime.deadletters.DeadLetterWork;
import io.logmill.runtime.status.SinkGauges;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds the running version of a pipeline, and replaces it when the file changes. */
public final class Reloader {
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

    /** A file that could not be applied is tried again, because the cause may lie in Kudu. */
    private static final Duration RETRY_INTERVAL = Duration.ofSeconds(2);

    private static final int LOAD_TIMES_BETWEEN_ATTEMPTS = 20;

    private final String name;
    private final Spool spool;
    private final Resources resources;
    private final DeadLetterWork deadLetterWork = new DeadLetterWork();
    /** The monitor that is notified whenever a file has been applied or refused. */
    private final Object verdicts = new Object();

    /** A request holds the read lock from parsing to storing, so that the version that answered the request also delivers it. */
    private final ReadWriteLock change = new ReentrantReadWriteLock(true);

    private final Counter reloads;
    private final Counter failedReloads;
    private final SinkGauges gauges;
    private volatile PipelineFile wanted;
    private volatile @Nullable RunningPipeline current;
    private volatile @Nullable String problem;
    private volatile @Nullable PipelineFile applied;
    private volatile @Nullable PipelineFile failed;
    private volatile List<Message> earlierRecords = List.of();
    private Deadline nextAttempt = Deadline.after(Duration.ZERO);
    private Duration lookupTime = Duration.ZERO;
    private boolean stopped;

    public interface Use<T> {
        T apply(RunningPipeline version) throws IOException;
    }

    public Reloader(String name, PipelineFile file, Spool spool, Resources resources) {
        this.name = name;
        this.wanted = file;
        this.spool = spool;
        this.resources = resources;
        this.gauges = new SinkGauges(name, resources.registry());
        Function<String, Counter> counter = result -> Counter.builder("logmill.reloads")
                .description("Edits of the pipeline file")
                .tags("pipeline", name, "result", result)
                .register(resources.registry());
        this.reloads = counter.apply("success");
        this.failedReloads = counter.apply("failure");
    }

    /** Compiles the first version without starting it, and throws {@link ConfigException} if it is wrong. */
    public synchronized void loadFirst() {
        try {
            current = compile(wanted);
            applied = wanted;
        } catch (IOException e) {
            fail(wanted, String.valueOf(e.getMessage()));
        }
    }

    /** Takes the file as the latest one, and returns whether it has changed. */
    public boolean offer(PipelineFile file) {
        boolean isNew = !file.equals(wanted);
        wanted = file;
        return isNew;
    }

    /** Applies the latest file, and starts what is not running. Returns whether this method must be called again. */
    public synchronized boolean maintain() {
        if (stopped) {
            return false;
        }
        PipelineFile file = wanted;
        if (file.equals(applied)) {
            problem = null;
            failed = null;
        } else if (!file.equals(failed) || nextAttempt.hasPassed()) {
            try {
                changeTo(compile(file), file);
            } catch (ConfigException | IOException e) {
                fail(file, String.valueOf(e.getMessage()));
            }
        }
        RunningPipeline running = current;
        if (running == null) {
            return true;
        }
        gauges.show(running.destination().lanes());
        return running.maintain() || !file.equals(applied);
    }

    /** Throws {@link IOException} if the columns cannot be known now. */
    private RunningPipeline compile(PipelineFile file) throws IOException {
        PipelineDefinition definition = load(file);
        RunningPipeline next = new RunningPipeline(
                NextVersion.compile(definition, current, resources), spool, resources, deadLetterWork);
        resources.kafkaClaims().claim(definition);
        return next;
    }

    private PipelineDefinition load(PipelineFile file) {
        long start = System.nanoTime();
        try {
            return file.load(resources.plugins());
        } finally {
            lookupTime = Duration.ofNanos(file.lookups().isEmpty() ? 0 : System.nanoTime() - start);
        }
    }

    private void fail(PipelineFile file, String cause) {
        problem = current == null
                ? cause
                : "The edited file was refused, and the earlier version goes on running. " + cause;
        if (!file.equals(failed)) {
            LOG.error("Pipeline {}: {}", name, problem);
            failedReloads.increment(current == null ? 0 : 1);
        }
        failed = file;
        announceVerdict();
        // A large lookup file takes seconds to read, and must not keep a core busy while it is broken.
        nextAttempt = Deadline.after(RETRY_INTERVAL.plus(lookupTime.multipliedBy(LOAD_TIMES_BETWEEN_ATTEMPTS)));
    }

    /** Switches to the next version, which takes requests at once. Its sinks start when the old version's sinks have committed. */
    private void changeTo(@Nullable RunningPipeline next, @Nullable PipelineFile file) {
        RunningPipeline previous = current;
        earlierRecords = recentRecords();
        change.writeLock().lock();
        try {
            if (previous != null) {
                if (next == null) {
                    previous.releaseHeld();
                }
                previous.stopReadingAtEnd();
            }
            current = next;
            applied = file;
            problem = next == null ? "The pipeline has stopped." : null;
        } finally {
            change.writeLock().unlock();
        }
        announceVerdict();
        if (previous != null) {
            reloads.increment(next == null ? 0 : 1);
            previous.finish();
        }
    }

    private void announceVerdict() {
        synchronized (verdicts) {
            verdicts.notifyAll();
        }
    }

    /** Waits until the file runs or is refused, and returns whether it runs. */
    public boolean awaitApplied(PipelineFile file, Deadline deadline) throws InterruptedException {
        synchronized (verdicts) {
            while (!file.equals(applied) && !file.equals(failed) && !deadline.hasPassed()) {
                deadline.waitOn(verdicts);
            }
        }
        return file.equals(applied);
    }

    /** Some recent records that gave rows. Until the current version has any, those of an earlier version are returned. */
    public List<Message> recentRecords() {
        return Stream.ofNullable(current)
                .flatMap(running -> running.destination().lanes().stream())
                .map(Lane::recentRecords)
                .filter(records -> !records.isEmpty())
                .findFirst()
                .orElse(earlierRecords);
    }

    /** Runs an action on the current version, which cannot be replaced until the action ends. */
    public <T> T withCurrent(Use<T> use) throws IOException {
        change.readLock().lock();
        try {
            return use.apply(requireCurrent());
        } finally {
            change.readLock().unlock();
        }
    }

    public RunningPipeline requireCurrent() throws RefusedException {
        RunningPipeline running = current;
        if (running == null) {
            throw RefusedException.unavailable(Objects.requireNonNullElse(problem, "The pipeline is being loaded."));
        }
        return running;
    }

    @Nullable
    public RunningPipeline current() {
        return current;
    }

    /** The file that runs, or else the latest one. */
    public PipelineFile file() {
        return Objects.requireNonNullElse(applied, wanted);
    }

    /** Says why the latest file is not the one that runs, or returns null if it is. */
    @Nullable
    public String problem() {
        return problem;
    }

    public synchronized void stop() {
        stopped = true;
        changeTo(null, applied);
        gauges.show(List.of());
        resources.kafkaClaims().release(name);
    }
}
