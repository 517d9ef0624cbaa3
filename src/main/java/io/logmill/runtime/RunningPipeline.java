package io.logmill.runtime;

import static java.util.Objects.requireNonNull;

import io.logmill.concurrent.Deadline;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.yaml.ConfigException;
import io.logmill.delivery.Failures;
import io.logmill.delivery.MeteredSink;
import io.logmill.delivery.Sink;
import io.logmill.delivery.lanes.Destination;
import io.logmill.delivery.lanes.Lane;
import io.logmill.delivery.metrics.PipelineMetrics;
import io.logmill.delivery.upkeep.UpkeepReport;
import io.logmill.delivery.upkeep.UpkeepRun;
import io.logmill.intake.RefusedException;
import io.logmill.intake.RequestBuffer;
import io.logmill.intake.spool.Spool;
import io.logmill.intake.spool.SpoolSource;
import io.logmill.pipeline.Pipeline;
import io.logmill.runtime.assembly.Resources;
import io.logmill.runtime.assembly.Sinks;
import io.logmill.runtime.deadletters.DeadLetterSweeper;
import io.logmill.runtime.deadletters.DeadLetterWork;
import io.logmill.runtime.deadletters.DeadLetters;
import io.logmill.runtime.kafka.FormerBuffers;
import io.logmill.runtime.kafka.KafkaSupervisor;
import io.logmill.runtime.status.History;
import io.logmill.runtime.status.PipelineStatus;
import io.logmill.source.StreamSource;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One version of a pipeline, with its sources and sinks at work. */
public final class RunningPipeline {
    private static final Logger LOG = LoggerFactory.getLogger(RunningPipeline.class);

    private static final Duration TO_COMMIT = Duration.ofSeconds(10);

    private static final Duration TO_SWAP = Duration.ofSeconds(5);

    private final Destination destination;
    private final Spool spool;
    private final SpoolSource spoolSource;
    private final RequestBuffer buffer;
    private final @Nullable KafkaSupervisor kafka;

    private final FormerBuffers formerBuffers;
    private final Duration drainTimeout;
    private final DeadLetters deadLetters;
    private final DeadLetterSweeper sweeper;
    private final History.Sample countsAtLoad;
    private final Map<String, SinkUpkeep> upkeep = new LinkedHashMap<>();

    private boolean started;
    private final CompletableFuture<Void> finished = new CompletableFuture<>();

    /** Throws {@link ConfigException} if the sinks do not fit. Requests can be stored before this version has started. */
    public RunningPipeline(Pipeline pipeline, Spool spool, Resources resources, DeadLetterWork deadLetterWork) {
        List<Sink> sinks = Sinks.create(pipeline, resources.forSinks());
        PipelineMetrics metrics = new PipelineMetrics(resources.registry(), pipeline);
        PipelineDefinition.Kafka topics = pipeline.definition().kafka();
        this.destination = new Destination(
                pipeline,
                sinks.stream()
                        .map(sink -> new Lane(
                                pipeline,
                                MeteredSink.of(sink, pipeline, metrics),
                                resources.threads().sinks()))
                        .toList(),
                metrics,
                resources.memory(),
                resources.threads());
        this.spool = spool;
        this.spoolSource = new SpoolSource(spool, destination, resources.clock());
        String bufferTopic = topics == null ? null : topics.bufferTopic();
        this.buffer = bufferTopic == null
                ? spoolSource
                : resources.kafka().openBuffer(destination, bufferTopic, spool.keys());
        this.kafka = topics == null ? null : new KafkaSupervisor(() -> resources.startKafka(destination, topics));
        this.formerBuffers = new FormerBuffers(destination, resources);
        this.drainTimeout = resources.drainTimeout();

        this.deadLetters = new DeadLetters(destination, deadLetterWork, resources.clock());
        this.sweeper = new DeadLetterSweeper(destination, deadLetterWork, resources.clock());
        this.countsAtLoad = History.Sample.of(metrics, resources.clock().instant());
        destination
                .sinks()
                .forEach(sink -> upkeep.put(
                        sink.name(),
                        new SinkUpkeep(
                                pipeline.name(), sink, resources.threads().upkeep(), resources.clock())));
    }

    private void start() {
        destination.pipeline().warnings().forEach(warning -> LOG.warn("{}", warning));
        // An instance that buffers in Kafka leaves no trace of an unused spool in the sinks.
        if (buffer instanceof SpoolSource || spool.end() > spool.released() || spool.heldBytes() > 0) {
            spoolSource.start();
        }
        formerBuffers.start();
        sweeper.start();
        upkeep.values().forEach(SinkUpkeep::start);
        LOG.info("Pipeline {} is running", destination.pipeline().name());
    }

    /** Starts the parts that are not running, and returns whether this method must be called again. */
    public boolean maintain() {
        if (!started) {
            started = true;
            start();
        }
        if (kafka != null) {
            kafka.ensureRunning();
        }
        return formerBuffers.maintain() || kafka != null;
    }

    public Destination destination() {
        return destination;
    }

    History.Sample countsAtLoad() {
        return countsAtLoad;
    }

    DeadLetters deadLetters() {
        return deadLetters;
    }

    List<UpkeepReport> runUpkeep(UpkeepRun.Options options) {
        return upkeep.values().stream().map(sink -> sink.run(options).report()).toList();
    }

    PipelineStatus.@Nullable UpkeepStatus upkeepOf(String sink) {
        return requireNonNull(upkeep.get(sink)).status();
    }

    RequestBuffer buffer() {
        formerBuffers.beforeRequest();
        return buffer;
    }

    void flush(Deadline deadline) throws RefusedException {
        try {
            spoolSource.releaseHeld();
        } catch (IOException e) {
            throw RefusedException.unavailable(
                    "Cannot end the records that wait for a later request: " + Failures.describe(e));
        }
        // Kafka is flushed first, so that a single commit covers both its partitions and the spool.
        StreamSource.Flush ofKafka;
        CompletableFuture<Boolean> ofSpool;
        try {
            ofKafka = kafka == null ? unused -> {} : kafka.requestFlush(deadline);
        } finally {
            ofSpool = spoolSource.requestFlush();
        }
        ofKafka.await(deadline);
        deadline.await(CompletableFuture.anyOf(ofSpool, finished));
        if (!ofSpool.getNow(false)) {
            throw RefusedException.unavailable(
                    "The flush timed out; the records are safe in the spool. " + destination.describeDelay());
        }
        formerBuffers.flush(deadline);
    }

    @Nullable
    String kafkaProblem() {
        String problem = kafka == null ? null : kafka.problem();
        return problem == null ? formerBuffers.problem() : problem;
    }

    /** Ends the records that wait for a later request, since this instance may never run again. */
    public void releaseHeld() {
        try {
            spoolSource.releaseHeld();
        } catch (IOException e) {
            LOG.warn(
                    "Pipeline {} keeps unfinished records in its spool: {}",
                    destination.pipeline().name(),
                    Failures.describe(e));
        }
    }

    /** Makes this version ignore every request that is stored from now on. */
    public void stopReadingAtEnd() {
        spoolSource.stopAtEnd();
    }

    /** Delivers and commits what it can, after {@link #stopReadingAtEnd}. */
    public void finish() {
        Deadline drained = Deadline.after(drainTimeout);
        sweeper.stop();
        upkeep.values().forEach(SinkUpkeep::stop);
        buffer.close();
        if (kafka != null) {
            kafka.stop();
        }
        formerBuffers.stop();
        spoolSource.awaitStop(drained, TO_COMMIT);
        destination.lanes().forEach(Lane::close);
        Deadline swapped = Deadline.after(TO_SWAP);
        upkeep.values().forEach(sink -> sink.awaitStop(swapped));
        destination.sinks().forEach(sink -> sink.sink().close());

        finished.complete(null);
    }
}
