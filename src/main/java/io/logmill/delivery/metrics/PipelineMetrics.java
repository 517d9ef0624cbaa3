package io.logmill.delivery.metrics;

import static java.util.Objects.requireNonNull;

import io.logmill.concurrent.Deadline;
import io.logmill.pipeline.FieldWatch;
import io.logmill.pipeline.Outcome;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.Tally;
import io.logmill.row.Reason;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts a pipeline's records and logs the warnings of its policies. Each record is counted once, however many sinks parse it. */
public final class PipelineMetrics {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineMetrics.class);
    private static final String FILTERED = "Rows that the pipeline's filter dropped, by what it gave";
    private static final Duration WARNING_INTERVAL = Duration.ofSeconds(10);

    public enum Source {
        HTTP,
        KAFKA,
        SYSLOG
    }

    private final MeterRegistry registry;
    private final String name;
    private final Map<Source, Map<Outcome, Counter>> records = new EnumMap<>(Source.class);
    private final Map<Reason, Counter> deadLetters = new EnumMap<>(Reason.class);
    private final List<Counter> patternMatches = new ArrayList<>();
    private final List<Counter> badValues = new ArrayList<>();
    private final Counter invalidText;
    private final Counter lostOffsets;
    private final Counter filteredForFalse;
    private final Counter filteredForNull;
    private final FieldWatch fields;
    private final AtomicReference<Deadline> nextWarning = new AtomicReference<>(Deadline.after(Duration.ZERO));

    /** Registers every counter at zero, so that a rate over its first increase is right. */
    public PipelineMetrics(MeterRegistry registry, Pipeline pipeline) {
        this.registry = registry;
        this.name = pipeline.name();
        for (Source source : Source.values()) {
            Map<Outcome, Counter> outcomes = new EnumMap<>(Outcome.class);
            for (Outcome outcome : Outcome.values()) {
                outcomes.put(
                        outcome,
                        counter(
                                "logmill.records",
                                "Records by outcome",
                                "source",
                                label(source),
                                "outcome",
                                label(outcome)));
            }
            records.put(source, outcomes);
        }
        for (Reason reason : Reason.values()) {
            deadLetters.put(reason, counter("logmill.dead.letters", "Dead letters by reason", "reason", reason.code()));
        }
        for (int pattern = 0; pattern < pipeline.patternCount(); pattern++) {
            patternMatches.add(counter(
                    "logmill.pattern.matches", "Records that a pattern matched", "pattern", Integer.toString(pattern)));
        }
        for (String column : pipeline.countedColumns().stream()
                .map(counted -> counted.column().name())
                .toList()) {
            badValues.add(counter("logmill.bad.values", "Values that did not fit their column", "column", column));
        }
        this.invalidText = counter("logmill.invalid.text", "Records with bytes that are not text in their charset");
        this.filteredForFalse = counter("logmill.filtered.rows", FILTERED, "result", "false");
        this.filteredForNull = counter("logmill.filtered.rows", FILTERED, "result", "null");
        this.fields = new FieldWatch(pipeline);
        this.lostOffsets = counter("logmill.kafka.lost.offsets", "Offsets that Kafka deleted before they were read");
    }

    public SinkMetrics forSink(String sink) {
        return new SinkMetrics(this, registry, Tags.of("pipeline", name, "sink", sink));
    }

    public void count(Source source, Tally tally) {
        requireNonNull(records.get(source))
                .forEach((outcome, counter) -> counter.increment((double) tally.records(outcome)));
        deadLetters.forEach((reason, counter) -> counter.increment((double) tally.deadLetters(reason)));
        for (int pattern = 0; pattern < patternMatches.size(); pattern++) {
            patternMatches.get(pattern).increment((double) tally.patternMatches(pattern));
        }
        for (int column = 0; column < badValues.size(); column++) {
            badValues.get(column).increment((double) tally.badValues(column));
        }
        invalidText.increment((double) tally.invalidText());
        filteredForFalse.increment((double) (tally.filteredRows() - tally.filteredForNull()));
        filteredForNull.increment((double) tally.filteredForNull());
        fields.add(tally.fields());
        warn(tally);
    }

    public long filteredRows() {
        return (long) (filteredForFalse.count() + filteredForNull.count());
    }

    public long filteredForNull() {
        return (long) filteredForNull.count();
    }

    /** What suggests that the pipeline reads the wrong fields. */
    public List<String> fieldProblems() {
        return fields.problems();
    }

    public void countLostOffsets(long count) {
        lostOffsets.increment((double) count);
    }

    void countDeadLetters(Reason reason, long count) {
        requireNonNull(deadLetters.get(reason)).increment((double) count);
    }

    public long records(Outcome outcome) {
        return (long) records.values().stream()
                .mapToDouble(outcomes -> requireNonNull(outcomes.get(outcome)).count())
                .sum();
    }

    public long deadLetters() {
        return (long) deadLetters.values().stream().mapToDouble(Counter::count).sum();
    }

    private void warn(Tally tally) {
        Deadline due = requireNonNull(nextWarning.get());
        boolean troubled =
                tally.firstWarning() != null || !tally.firstDeadLetters().isEmpty();
        if (!troubled || !due.hasPassed() || !nextWarning.compareAndSet(due, Deadline.after(WARNING_INTERVAL))) {
            return;
        }
        if (tally.firstWarning() != null) {
            LOG.warn("Pipeline {} left a column unset, on {} (logged at most every 10 s)", name, tally.firstWarning());
        }
        tally.firstDeadLetters().stream()
                .findFirst()
                .ifPresent(letter -> LOG.warn(
                        "Pipeline {} kept line {} of {} offset {} as a dead letter, {}: {} (logged at most every 10 s)",
                        name,
                        letter.line(),
                        letter.origin().stream(),
                        letter.origin().offset(),
                        letter.reason().code(),
                        letter.message()));
    }

    private Counter counter(String metric, String description, String... tags) {
        return Counter.builder(metric)
                .description(description)
                .tag("pipeline", name)
                .tags(tags)
                .register(registry);
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
