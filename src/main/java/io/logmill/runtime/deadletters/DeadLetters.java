package io.logmill.runtime.deadletters;

import io.logmill.api.BatchHandler;
import io.logmill.concurrent.Daemons;
import io.logmill.delivery.Failures;
import io.logmill.delivery.MeteredSink;
import io.logmill.delivery.deadletters.DeadLetterCounts;
import io.logmill.delivery.deadletters.DeadLetterDeletion;
import io.logmill.delivery.deadletters.DeadLetterGroups;
import io.logmill.delivery.deadletters.DeadLetterId;
import io.logmill.delivery.deadletters.DeadLetterListing;
import io.logmill.delivery.deadletters.DeadLetterQuery;
import io.logmill.delivery.deadletters.DeadLetterReplay;
import io.logmill.delivery.deadletters.DeadLetterScan;
import io.logmill.delivery.lanes.Destination;
import io.logmill.intake.RefusedException;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.DeadLetter;
import io.logmill.row.Excerpt;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What an operator can do with one pipeline's dead letters. Each sink is asked on a thread of its own. */
public final class DeadLetters {
    private static final Logger LOG = LoggerFactory.getLogger(DeadLetters.class);
    /** A short wait, for callers that ask again if a sink has not answered. */
    private static final Duration BRIEFLY = Duration.ofSeconds(3);

    private static final Duration AS_LONG_AS_IT_TAKES = Duration.ofDays(1);
    private static final Duration FOR_TURN = Duration.ofMinutes(10);

    private final Destination destination;
    private final Pipeline pipeline;
    private final DeadLetterWork work;
    private final Clock clock;
    private final DeadLetterCounts known;
    private final SinkQuestions<NavigableMap<DeadLetterId, ObjectNode>> pages;
    private final SinkQuestions<DeadLetterGroups> groups;
    private final SinkQuestions<DeadLetterCounts.Count> counts;

    /** {@code unread} names the sinks whose letters are missing, because they failed or did not answer. */
    public record Page(List<JsonNode> letters, List<String> unread) {}

    /**
     * The number of dead letters in one sink.
     *
     * @param records the committed letters, or null if the sink has not answered
     * @param uncommitted the letters that the sink's next commit will add
     */
    public record Waiting(
            String name,
            @Nullable Long records,
            long uncommitted,
            @Nullable String problem) {}

    public DeadLetters(Destination destination, DeadLetterWork work, Clock clock) {
        this.destination = destination;
        this.pipeline = destination.pipeline();
        this.work = work;
        this.clock = clock;
        this.known = new DeadLetterCounts(pipeline);
        this.pages = new SinkQuestions<>((sink, query) -> DeadLetterListing.find(pipeline, sink, query));
        this.groups = new SinkQuestions<>((sink, query) -> DeadLetterGroups.of(pipeline, sink, query));
        this.counts = new SinkQuestions<>((sink, query) -> known.of(sink, clock.instant()));
    }

    public Page list(DeadLetterQuery query) throws RefusedException {
        SinkAnswers<NavigableMap<DeadLetterId, ObjectNode>> answers =
                pages.ask(sinksOf(query), query, AS_LONG_AS_IT_TAKES).requireAny();
        return new Page(DeadLetterListing.merge(answers.values(), query.limit()), answers.unread());
    }

    public SinkAnswers<DeadLetterGroups> groups(DeadLetterQuery query) throws RefusedException {
        return groups.ask(sinksOf(query), query, BRIEFLY);
    }

    /** How many letters wait in each sink that answers. */
    public SinkAnswers<DeadLetterCounts.Count> count() throws RefusedException {
        return counts.ask(destination.sinks(), DeadLetterQuery.ALL, AS_LONG_AS_IT_TAKES)
                .requireAny();
    }

    /** Like {@link #count}, but returns quickly and has an entry for every sink, even one that has not answered. */
    public List<Waiting> waiting() {
        SinkAnswers<DeadLetterCounts.Count> answers = counts.ask(destination.sinks(), DeadLetterQuery.ALL, BRIEFLY);
        return destination.lanes().stream()
                .map(lane -> {
                    DeadLetterCounts.Count count = answers.values().get(lane.name());
                    return new Waiting(
                            lane.name(),
                            count == null ? null : count.records(),
                            lane.uncommittedDeadLetters(),
                            answers.problems().get(lane.name()));
                })
                .toList();
    }

    /** Reads, on the caller's thread, the letters that one sink keeps. */
    public void scan(String sink, DeadLetterQuery query, BooleanSupplier wantsMore, BatchHandler<DeadLetter> handler)
            throws IOException {
        DeadLetterScan.run(pipeline, find(sink).sink(), query, wantsMore, handler);
    }

    private List<MeteredSink> sinksOf(DeadLetterQuery query) throws RefusedException {
        String name = query.sink();
        return name == null ? destination.sinks() : List.of(find(name));
    }

    private MeteredSink find(String name) throws RefusedException {
        List<MeteredSink> sinks = destination.sinks();
        return sinks.stream()
                .filter(sink -> sink.name().equals(name))
                .findFirst()
                .orElseThrow(
                        () -> RefusedException.malformed("There is no sink " + Excerpt.quote(name) + ". The sinks are: "
                                + sinks.stream().map(MeteredSink::name).collect(Collectors.joining(", ")) + "."));
    }

    /** Starts to replay or delete every letter that passes the filters, whatever the query's limit. */
    public DeadLetterJob start(DeadLetterJob.Action action, DeadLetterQuery query) throws RefusedException {
        List<MeteredSink> sinks = sinksOf(query);
        DeadLetterJob job = new DeadLetterJob(action, sinks);
        work.begin(job);
        for (MeteredSink sink : sinks) {
            DeadLetterJob.Part part = job.partOf(sink);
            Daemons.executor("dead-letters").execute(() -> {
                try {
                    part.result.complete(runInTurn(action, sink, query, part));
                } catch (IOException | InterruptedException | RuntimeException | Error e) {
                    LOG.warn(
                            "Pipeline {}: cannot {} the dead letters of sink {}: {}",
                            pipeline.name(),
                            action.name().toLowerCase(Locale.ROOT),
                            sink.name(),
                            Failures.describe(e));
                    part.result.completeExceptionally(e);
                }
            });
        }
        return job;
    }

    /** The jobs that were started last on this instance, oldest first. */
    public List<DeadLetterJob> latestJobs() {
        return work.latestJobs();
    }

    private Object runInTurn(
            DeadLetterJob.Action action, MeteredSink sink, DeadLetterQuery query, DeadLetterJob.Part part)
            throws IOException, InterruptedException {
        Lock turn = work.turnOf(sink.name());
        if (!turn.tryLock(FOR_TURN.toSeconds(), TimeUnit.SECONDS)) {
            throw new IOException("It is still busy with earlier work on its dead letters.");
        }
        try {
            part.total = query.takesAll()
                    ? known.of(sink.sink(), clock.instant()).records()
                    : DeadLetterScan.count(pipeline, sink.sink(), query);
            if (action == DeadLetterJob.Action.REPLAY) {
                return DeadLetterReplay.run(pipeline, sink, query, part.handled::incrementAndGet, clock.instant());
            }
            DeadLetterDeletion.Result result =
                    DeadLetterDeletion.run(pipeline, sink, query, part.handled::incrementAndGet);
            LOG.info(
                    "Pipeline {}: deleted {} dead letters of sink {} on request",
                    pipeline.name(),
                    result.deleted(),
                    sink.name());
            return result;
        } finally {
            Stream.of(pages, groups, counts).forEach(questions -> questions.forgetAnswersOf(sink.name()));
            turn.unlock();
        }
    }
}
