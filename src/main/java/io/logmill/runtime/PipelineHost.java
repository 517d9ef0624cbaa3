package io.logmill.runtime;

import io.logmill.api.BatchHandler;
import io.logmill.concurrent.Deadline;
import io.logmill.concurrent.Job;
import io.logmill.concurrent.MemoryBudget;
import io.logmill.config.EditableKeys;
import io.logmill.delivery.lanes.Destination;
import io.logmill.delivery.upkeep.UpkeepReport;
import io.logmill.delivery.upkeep.UpkeepRun;
import io.logmill.intake.Intake;
import io.logmill.intake.RefusedException;
import io.logmill.intake.Request;
import io.logmill.intake.RequestParser;
import io.logmill.intake.spool.Spool;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.Tally;
import io.logmill.row.Message;
import io.logmill.runtime.assembly.Resources;
import io.logmill.runtime.deadletters.DeadLetters;
import io.logmill.runtime.reload.PipelineFile;
import io.logmill.runtime.reload.Reloader;
import io.logmill.runtime.status.History;
import io.logmill.runtime.status.PipelineStatus;
import io.logmill.runtime.status.Sources;
import io.logmill.source.syslog.SyslogListener;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A named pipeline: its spool, and the versions of it that come and go. */
public final class PipelineHost implements Intake {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineHost.class);
    private static final Duration MAINTENANCE_PAUSE = Duration.ofMillis(250);

    private final String name;
    private final MeterRegistry registry;
    private final Spool spool;
    private final Reloader reloader;
    private final RequestParser parser;
    private final List<Meter> gauges;

    private final History history;
    private final Job maintenance;
    private final MemoryBudget.Account spoolMemory;
    private final SyslogListener syslog;

    /**
     * What the pipeline has done lately.
     *
     * @param samples the counts of the last hour
     * @param loaded the counts at the moment when the running version took over
     * @param rows the latest rows, newest first
     * @param sources where records come from, in words
     */
    public record Activity(
            List<History.Sample> samples,
            History.Sample loaded,
            List<List<@Nullable String>> rows,
            List<String> sources) {}

    /** Opens the spool. Until the file has been loaded, requests get 503. */
    PipelineHost(String name, PipelineFile file, Resources resources) throws IOException {
        this.name = name;
        this.registry = resources.registry();
        this.spoolMemory = resources.memory().open();
        this.history = new History(resources.clock());
        this.parser = new RequestParser(resources.parsing());
        this.maintenance = resources.threads().upkeep().job(this::maintain);
        Counter damage = Counter.builder("logmill.spool.damaged")
                .description("Stretches of the spool that were damaged or missing")
                .tag("pipeline", name)
                .register(registry);
        this.spool = new Spool(
                resources.spoolsFolder().resolve(name),
                resources.limits().spoolBytes(),
                resources.threads().spools(),
                damage::increment,
                resources.onBreakdown());
        this.reloader = new Reloader(name, file, spool, resources);
        this.syslog = new SyslogListener(
                name, resources.syslog(), resources.limits(), resources.clock(), registry, this::storeUnanswered);
        this.gauges = List.of(
                gauge("logmill.spool.size.bytes", "Bytes in the spool", spool::sizeInBytes),
                gauge("logmill.spool.limit.bytes", "Bytes that the spool may hold", resources.limits()::spoolBytes),
                gauge(
                        "logmill.reload.failed",
                        "1 while the pipeline's file is not what runs",
                        () -> reloader.problem() == null ? 0 : 1));
    }

    private Gauge gauge(String metric, String description, Supplier<Number> value) {
        return Gauge.builder(metric, value)
                .description(description)
                .tag("pipeline", name)
                .register(registry);
    }

    Reloader reloader() {
        return reloader;
    }

    void start() {
        listen();
        maintenance.wake();
    }

    /** Applies the file in the background, if it has changed. */
    void offer(PipelineFile file) {
        if (reloader.offer(file)) {
            maintenance.wake();
        }
    }

    /** Called about once a second. It never blocks. */
    void takeReadings() {
        spoolMemory.set(spool.keys().memoryInBytes() + spool.heldBytes());
        RunningPipeline current = reloader.current();
        if (current != null) {
            history.observe(current.destination().metrics());
        }
    }

    private void maintain() {
        boolean hasMoreToDo = reloader.maintain();
        if (!listen() || hasMoreToDo) {
            maintenance.wakeWithin(MAINTENANCE_PAUSE);
        }
    }

    /** Opens the syslog ports that the current version names, and returns whether all of them are open. */
    private boolean listen() {
        RunningPipeline current = reloader.current();
        return syslog.follow(
                current == null
                        ? null
                        : current.destination().pipeline().definition().syslog());
    }

    private void storeUnanswered(Request request) throws IOException {
        reloader.withCurrent(version -> {
            version.buffer().acceptUnanswered(request);
            return true;
        });
    }

    @Override
    public Tally ingest(Request request) throws IOException {
        return reloader.withCurrent(version -> version.buffer().accept(request, parser::screen));
    }

    @Override
    public Tally preview(Request request, BatchHandler<ParsedBatch> rows) throws IOException {
        Pipeline pipeline = pipeline();
        return parser.parse(pipeline, request.toMessage(pipeline, "preview"), rows);
    }

    /** Returns once the spool and this instance's Kafka partitions, as they are now, are visible in the sinks. */
    public void flush(Duration timeout) throws RefusedException {
        Deadline deadline = Deadline.after(timeout);
        syslog.awaitStored(deadline);
        while (true) {
            RunningPipeline version = reloader.requireCurrent();
            try {
                version.flush(deadline);
                return;
            } catch (RefusedException e) {
                // A reload has handed the work on to the next version.
                if (version.equals(reloader.current()) || deadline.hasPassed()) {
                    throw e;
                }
            }
        }
    }

    /** Does all upkeep that is due now, in each sink. */
    public List<UpkeepReport> runUpkeep(UpkeepRun.Options options) throws RefusedException {
        return reloader.requireCurrent().runUpkeep(options);
    }

    public DeadLetters deadLetters() throws RefusedException {
        return reloader.requireCurrent().deadLetters();
    }

    public Activity activity() throws RefusedException {
        RunningPipeline version = reloader.requireCurrent();
        Destination destination = version.destination();
        return new Activity(
                history.upToNow(destination.metrics()),
                version.countsAtLoad(),
                destination.lanes().stream()
                        .sorted(Comparator.comparing(sink -> sink.problem() != null))
                        .findFirst()
                        .orElseThrow()
                        .latestRows(),
                Sources.of(destination.pipeline().definition()));
    }

    /** The version that runs. */
    public Pipeline pipeline() throws RefusedException {
        return reloader.requireCurrent().destination().pipeline();
    }

    /** Some records that lately gave rows. */
    public List<Message> recentRecords() {
        return reloader.recentRecords();
    }

    public EditableKeys file() throws RefusedException {
        reloader.requireCurrent();
        return EditableKeys.of(reloader.file().bytes().getBytes(StandardCharsets.ISO_8859_1));
    }

    public PipelineStatus status() {
        RunningPipeline current = reloader.current();
        List<String> problems =
                new ArrayList<>(Stream.ofNullable(reloader.problem()).toList());
        problems.addAll(spool.problems());
        problems.addAll(syslog.problems());
        if (current == null) {
            return PipelineStatus.waiting(name, problems, spool.sizeInBytes());
        }
        Stream.ofNullable(current.kafkaProblem()).forEach(problems::add);
        return PipelineStatus.of(current.destination(), current::upkeepOf, problems, spool.sizeInBytes());
    }

    /** Commits what is open. What the sinks cannot take stays in the spool for the next start. */
    void close() {
        maintenance.close();
        syslog.close();
        reloader.stop();
        spool.close();
        spoolMemory.set(0);
        gauges.forEach(registry::remove);
        long left = spool.countFrom(spool.released());
        if (left > 0) {
            LOG.warn(
                    "Pipeline {} stopped with {} requests in its spool; they are delivered when it next runs",
                    name,
                    left);
        }
    }
}
