package io.logmill.runtime;

import io.logmill.api.BatchHandler;
import io.logmill.config.ConfigException;
import io.logmill.config.PipelineDefinition;
import io.logmill.delivery.Deadline;
import io.logmill.delivery.Intake;
import io.logmill.delivery.KeptBatches;
import io.logmill.delivery.PipelineMetrics;
import io.logmill.delivery.RefusedException;
import io.logmill.delivery.RefusedException.Kind;
import io.logmill.delivery.Request;
import io.logmill.delivery.Route;
import io.logmill.delivery.spool.Spool;
import io.logmill.parse.MalformedMessageException;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.Tally;
import io.logmill.row.DeadLetter;
import io.logmill.row.Excerpt;
import io.logmill.row.Message;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A named pipeline: its spool, and the version of it that is running. */
public final class PipelineHost implements Intake {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineHost.class);

    /** Shippers give up on a request after 30 s. */
    private static final Duration WAIT_TO_PARSE = Duration.ofSeconds(20);

    private final String name;
    private final Resources resources;
    private final Spool spool;
    private final Gauge spoolGauge;

    /** More requests than this at once would cost memory and other pipelines' time, and be no quicker. */
    private final Semaphore parsers = new Semaphore(Runtime.getRuntime().availableProcessors() + 1, true);

    private final PipelineDefinition definition;
    private volatile @Nullable RunningPipeline running;
    private volatile String whyWaiting = "";
    private boolean started;

    /** Opens the spool and compiles the pipeline, unless its columns cannot be known yet. */
    PipelineHost(PipelineDefinition definition, Resources resources) throws IOException {
        this.name = definition.name();
        this.definition = definition;
        this.resources = resources;
        Counter damage = Counter.builder("logmill.spool.damaged")
                .description("Stretches of the spool that were set aside")
                .tag("pipeline", name)
                .register(resources.registry());
        this.spool = new Spool(
                resources.dataFolder().resolve("spools").resolve(name),
                resources.limits().spoolBytes(),
                damage::increment);
        try {
            this.running = compile();
        } catch (RuntimeException e) {
            spool.close();
            throw e;
        }
        this.spoolGauge = Gauge.builder("logmill.spool.size", spool::sizeInBytes)
                .description("Bytes in the spool")
                .baseUnit("bytes")
                .tag("pipeline", name)
                .register(resources.registry());
    }

    private @Nullable RunningPipeline compile() {
        PipelineCompiler compiler = new PipelineCompiler(
                definition,
                new CachedTables(resources.dataFolder(), definition),
                resources.limits().recordBytes());
        String unknown = compiler.unknownColumns();
        if (unknown != null) {
            keepWaiting("The pipeline takes its columns from Kudu. " + unknown);
            return null;
        }
        return new RunningPipeline(compiler.compile(), spool, resources);
    }

    private void keepWaiting(String reason) {
        if (whyWaiting.isEmpty()) {
            LOG.error("Pipeline {} cannot start yet. {}", name, reason);
        }
        whyWaiting = reason;
    }

    /** Starts what is not running. Called every second or so, from one thread at a time. */
    synchronized void maintain() {
        try {
            running = running == null ? compile() : running;
        } catch (ConfigException e) {
            keepWaiting(String.valueOf(e.getMessage()));
        }
        RunningPipeline current = running;
        if (current != null && started) {
            current.maintain();
        } else if (current != null) {
            started = true;
            current.start();
            LOG.info("Pipeline {} is running", name);
        }
    }

    @Override
    public Tally ingest(Request request) throws IOException {
        RunningPipeline current = current();
        Route route = current.route();
        Message message = current.toMessage(request);
        try (KeptBatches parsed = new KeptBatches(route.handover())) {
            Tally tally = parse(route.pipeline(), message, parsed);
            DeadLetter rejected = tally.firstRejected();
            if (rejected != null && route.pipeline().stopsOnReject()) {
                throw new RefusedException(
                        Kind.UNACCEPTABLE,
                        "Nothing was stored, because on-reject is stop and line " + rejected.line() + " was refused: "
                                + Excerpt.of(rejected.message(), 200),
                        tally);
            }
            if (tally.records() > 0) {
                current.store(message, parsed);
                route.metrics().count(PipelineMetrics.Source.HTTP, tally);
            }
            return tally;
        }
    }

    @Override
    public Tally preview(Request request, BatchHandler<ParsedBatch> rows) throws IOException {
        RunningPipeline current = current();
        return parse(current.route().pipeline(), current.toMessage(request), rows);
    }

    private Tally parse(Pipeline pipeline, Message message, BatchHandler<ParsedBatch> handler) throws IOException {
        try {
            if (!parsers.tryAcquire(WAIT_TO_PARSE.toMillis(), TimeUnit.MILLISECONDS)) {
                throw RefusedException.unavailable("The pipeline is busy with other requests.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw RefusedException.unavailable("The service is shutting down.");
        }
        try {
            // An empty body is no record at all, unlike an empty Kafka message.
            return pipeline.process(message.payload().size() == 0 ? List.of() : List.of(message), handler);
        } catch (MalformedMessageException e) {
            throw new RefusedException(Kind.MALFORMED, String.valueOf(e.getMessage()));
        } finally {
            parsers.release();
        }
    }

    /** Returns once the spool and this instance's Kafka partitions, as they are now, are visible in the sinks. */
    public void flush(Duration timeout) throws RefusedException {
        current().flush(Deadline.after(timeout));
    }

    public PipelineStatus status() {
        RunningPipeline current = running;
        if (current == null) {
            return PipelineStatus.waiting(name, List.of(whyWaiting), spool.sizeInBytes());
        }
        return PipelineStatus.of(
                current.route(), Stream.ofNullable(current.kafkaProblem()).toList(), spool.sizeInBytes());
    }

    private RunningPipeline current() throws RefusedException {
        RunningPipeline current = running;
        if (current == null) {
            throw RefusedException.unavailable(whyWaiting);
        }
        return current;
    }

    /** Commits what is open. What the sinks cannot take stays in the spool for the next start. */
    synchronized void close() {
        RunningPipeline current = running;
        if (current != null && started) {
            current.stopReadingAtEnd();
            current.finish();
        }
        spool.close();
        resources.registry().remove(spoolGauge);
        long left = spool.countFrom(spool.released());
        if (left > 0) {
            LOG.warn(
                    "Pipeline {} stopped with {} requests in its spool; they are delivered when it next runs",
                    name,
                    left);
        }
    }
}
