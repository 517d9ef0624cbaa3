package io.logmill.intake.spool;

import io.logmill.concurrent.Deadline;
import io.logmill.delivery.lanes.Cursor;
import io.logmill.delivery.lanes.Cursors;
import io.logmill.delivery.lanes.Destination;
import io.logmill.delivery.lanes.Feed;
import io.logmill.delivery.lanes.KeptBatches;
import io.logmill.delivery.lanes.Lane;
import io.logmill.delivery.lanes.MessageBatch;
import io.logmill.delivery.lanes.SourceStream;
import io.logmill.delivery.metrics.PipelineMetrics;
import io.logmill.intake.IdempotencyKey;
import io.logmill.intake.RefusedException;
import io.logmill.intake.Request;
import io.logmill.intake.RequestBuffer;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.pipeline.Tally;
import io.logmill.row.Message;
import io.logmill.row.Origin;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Puts requests into a spool, and carries the spool into the sinks of one version of a pipeline. */
public final class SpoolSource implements RequestBuffer {
    /**
     * How long a sender waits for the lanes, for each byte. It is a few times the cost of parsing but far less than a slow sink
     * would need, because a slow sink must not hold senders up.
     */
    private static final long WAIT_NANOS_PER_BYTE = 50;

    private final Spool spool;
    private final Destination destination;
    private final ParsedRequests parsedRequests;
    private final Cursors cursors;
    private final RequestJoiner joiner;
    private volatile CompletableFuture<Void> commitForRoom = CompletableFuture.completedFuture(null);

    private record Entry(
            Message message,
            @Nullable IdempotencyKey key,
            @Nullable Hold hold,
            boolean mayOverfill) {}

    public SpoolSource(Spool spool, Destination destination, Clock clock) {
        this.spool = spool;
        this.destination = destination;
        this.parsedRequests =
                new ParsedRequests(destination.memory(), destination.threads().upkeep());
        this.cursors = new Cursors(destination.lanes(), new SpoolStream(spool));
        this.joiner = new RequestJoiner(spool, destination, clock, this::storeReleased);
    }

    public void start() {
        destination.lanes().forEach(lane -> lane.attach(new SpoolFeed(cursors.in(lane))));
        cursors.start(spool.released(), 0);
        joiner.start();
    }

    @Override
    public Tally accept(Request request, Screening screening) throws IOException {
        Message message = request.toMessage(destination.pipeline(), spool.stream());
        IdempotencyKey key = request.idempotencyKey();
        yieldToLanes(message.payload().size());
        if (!joinsRequests() || message.payload().size() == 0) {
            return screenAndStore(new Entry(message, key, null, false), screening);
        }
        return joiner.join(
                Objects.toString(request.headers().apply(Origin.PEER), ""),
                message,
                (finished, hold) -> screenAndStore(new Entry(finished, key, hold, false), screening));
    }

    /** Stores the request unparsed, so that no slow parser or script can delay the sync. It is parsed when it is read back. */
    @Override
    public void acceptUnanswered(Request request) throws IOException {
        Message message = request.toMessage(destination.pipeline(), spool.stream());
        if (joinsRequests()) {
            joiner.join(
                    Hold.SYSLOG_SENDER,
                    message,
                    (finished, hold) -> store(new Entry(finished, null, hold, false), null));
        } else {
            store(new Entry(message, null, null, false), null);
        }
    }

    private boolean joinsRequests() {
        return destination.pipeline().definition().framing().acrossRequests();
    }

    private Object storeReleased(Message finished, Hold hold) throws IOException {
        Entry entry = new Entry(finished, null, hold, true);
        return finished.format() == Message.Format.SYSLOG
                ? store(entry, null)
                : screenAndStore(entry, (pipeline, message, handler) -> pipeline.process(List.of(message), handler));
    }

    /** Ends the records that wait for a later request, so that the sinks can have them. */
    public void releaseHeld() throws IOException {
        joiner.releaseAll();
    }

    private Tally screenAndStore(Entry entry, Screening screening) throws IOException {
        try (KeptBatches kept = new KeptBatches(destination.memory())) {
            Tally tally = screening.parse(destination.pipeline(), entry.message(), kept);
            if ((tally.records() > 0 || entry.hold() != null) && store(entry, kept)) {
                destination.metrics().count(PipelineMetrics.Source.HTTP, tally);
            }
            return tally;
        }
    }

    private void yieldToLanes(long requestBytes) {
        try {
            parsedRequests.yieldToLanes(Duration.ofNanos(Math.min(requestBytes, 2 << 20) * WAIT_NANOS_PER_BYTE));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean store(Entry entry, @Nullable KeptBatches kept) throws IOException {
        try {
            boolean stored = spool.append(
                    entry.message(), entry.key(), entry.hold(), entry.mayOverfill(), (previousEnd, offset) -> {
                        entry.message().origin().assignOffset(offset);
                        if (kept != null) {
                            offerToSinks(previousEnd, offset, kept);
                        }
                    });
            destination.lanes().forEach(Lane::wake);
            if (spool.isHalfFull()) {
                makeRoom();
            }
            return stored;
        } catch (RefusedException e) {
            if (e.kind() != RefusedException.Kind.UNAVAILABLE) {
                throw e;
            }
            makeRoom();
            throw RefusedException.unavailable(e.getMessage() + " " + destination.describeDelay());
        }
    }

    /** Spares the sinks from reading and parsing the request again, if there is memory for that. */
    private void offerToSinks(long previousEnd, long offset, KeptBatches kept) {
        List<ParsedBatch> parsed = kept.batches();
        if (parsed != null
                && !parsedRequests.isFull()
                && cursors.lowestPosition() != Long.MAX_VALUE
                && parsed.stream().allMatch(batch -> destination.pipeline().fillOffset(batch, offset))) {
            parsedRequests.add(
                    new MessageBatch(stretch(previousEnd, offset + 1, List.of()), parsed, kept.retainedBytes()));
        }
    }

    /**
     * Asks the sinks to commit, because only a commit frees space in the spool. Only one such request is open at a time, or else
     * a dead sink would make the other sinks write tiny files.
     */
    private void makeRoom() {
        if (commitForRoom.isDone()) {
            commitForRoom = cursors.requestCommit(spool.end());
        }
    }

    /** Asks the sinks to commit all that is in the spool now. The result is false if this version of the pipeline ends first. */
    public CompletableFuture<Boolean> requestFlush() {
        long end = spool.end();
        return end <= spool.released()
                ? CompletableFuture.completedFuture(true)
                : cursors.requestCommit(end).thenApply(answered -> cursors.committed() >= end);
    }

    /** Makes the sinks read no request that is stored after this call. */
    public void stopAtEnd() {
        joiner.stop();
        cursors.stopAt(spool.end());
    }

    /** Gives the sinks until {@code drained} to finish, and then has them commit wherever they are. What is left stays in the spool. */
    public void awaitStop(Deadline drained, Duration toCommit) {
        if (!drained.await(cursors.ended())) {
            cursors.stopAt(0);
            Deadline.after(toCommit).await(cursors.ended());
        }
        spool.release(cursors.committed());
        parsedRequests.clear();
    }

    private List<MessageBatch.Stretch> stretch(long from, long to, List<Message> messages) {
        return List.of(new MessageBatch.Stretch(spool.stream(), from, to, messages));
    }

    private record SpoolStream(Spool spool) implements SourceStream {
        @Override
        public String name() {
            return spool.stream();
        }

        @Override
        public long lag(long position) {
            return spool.countFrom(position);
        }
    }

    private final class SpoolFeed implements Feed {
        private final SpoolReader reader = spool.newReader();
        private final Cursor cursor;

        SpoolFeed(Cursor cursor) {
            this.cursor = cursor;
        }

        @Override
        public @Nullable MessageBatch next() throws IOException {
            long position = cursor.position();
            long end = spool.end();
            if (!cursor.isReading() || end <= position) {
                return null;
            }
            MessageBatch parsed = parsedRequests.find(position);
            if (parsed != null) {
                return parsed;
            }
            Message message = reader.read(position, end);
            if (message != null
                    && message.format() == Message.Format.SYSLOG
                    && spool.isFirstToRead(message.origin().offset())) {
                return parseAndCount(position, message);
            }
            return MessageBatch.unparsed(
                    message == null
                            ? stretch(position, end, List.of())
                            : stretch(position, message.origin().offset() + 1, List.of(message)));
        }

        private MessageBatch parseAndCount(long position, Message message) throws IOException {
            long next = message.origin().offset() + 1;
            try (KeptBatches kept = new KeptBatches(destination.memory())) {
                destination
                        .metrics()
                        .count(
                                PipelineMetrics.Source.SYSLOG,
                                destination.pipeline().process(List.of(message), kept));
                List<ParsedBatch> parsed = kept.batches();
                if (parsed == null) {
                    return MessageBatch.unparsed(stretch(position, next, List.of(message)));
                }
                MessageBatch batch = new MessageBatch(stretch(position, next, List.of()), parsed, kept.retainedBytes());
                if (!parsedRequests.isFull()) {
                    parsedRequests.add(batch);
                }
                return batch;
            }
        }

        @Override
        public void progressed() {
            parsedRequests.dropBelow(cursors.lowestPosition());
        }

        @Override
        public void cursorsChanged() {
            progressed();
            reader.closeIfBelow(cursor.isReading() ? cursor.position() : Long.MAX_VALUE);
            spool.release(cursors.committed());
        }

        @Override
        public void close() {
            reader.close();
        }
    }
}
