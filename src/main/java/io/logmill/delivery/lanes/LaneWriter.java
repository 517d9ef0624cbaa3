package io.logmill.delivery.lanes;

import io.logmill.api.BatchHandler;
import io.logmill.concurrent.Deadline;
import io.logmill.delivery.MeteredSink;
import io.logmill.delivery.SinkWriter;
import io.logmill.delivery.StreamGroup;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds a lane's claim on its streams. It lasts from the first claimed stream until no stream is left or the lane fails. */
final class LaneWriter {
    private final Pipeline pipeline;
    private final MeteredSink sink;
    private final SinkWriter writer;
    private final Map<String, Cursor> claimed = new HashMap<>();
    private final Set<Cursor> uncommitted = new HashSet<>();
    private final AtomicLong uncommittedDeadLetters = new AtomicLong();
    private @Nullable Deadline commitBy;

    LaneWriter(Pipeline pipeline, MeteredSink sink, List<Cursor> cursors, Runnable onPressure) throws IOException {
        this.pipeline = pipeline;
        this.sink = sink;
        this.writer = sink.claim(StreamGroup.SERVICE, namesOf(cursors), onPressure);
        cursors.forEach(this::adopt);
    }

    void claim(List<Cursor> cursors) throws IOException {
        writer.claim(namesOf(cursors));
        cursors.forEach(this::adopt);
    }

    private void adopt(Cursor cursor) {
        claimed.put(cursor.stream().name(), cursor);
        cursor.claimedAt(writer.position(cursor.stream().name()));
    }

    boolean has(SourceStream stream) {
        return claimed.containsKey(stream.name());
    }

    /** Writes those of the batch's messages that come next in their streams, and shows each parsed batch to the observer. */
    void write(MessageBatch batch, BatchHandler<ParsedBatch> observer) throws IOException {
        Map<Cursor, Long> moves = new HashMap<>();
        List<Message> wanted = new ArrayList<>();
        int offered = 0;
        for (MessageBatch.Stretch stretch : batch.stretches()) {
            Cursor cursor = claimed.get(stretch.stream());
            offered += stretch.messages().size();
            if (cursor != null && cursor.isReading() && stretch.continues(cursor.position())) {
                moves.put(cursor, stretch.to());
                wanted.addAll(messagesFrom(cursor.position(), stretch));
            }
        }
        if (moves.isEmpty()) {
            return;
        }
        commitBy = commitBy == null ? Deadline.after(sink.sink().commitAge()) : commitBy;
        BatchHandler<ParsedBatch> handler = parsed -> {
            writer.append(parsed);
            uncommittedDeadLetters.addAndGet(parsed.deadLetters().size());
            observer.accept(parsed);
        };
        List<ParsedBatch> ready = batch.parsed();
        if (ready != null && wanted.size() == offered) {
            for (ParsedBatch parsed : ready) {
                handler.accept(parsed);
            }
        } else {
            pipeline.process(wanted, handler);
        }
        moves.forEach(Cursor::moveTo);
        uncommitted.addAll(moves.keySet());
    }

    private static List<Message> messagesFrom(long position, MessageBatch.Stretch stretch) {
        return position == stretch.from()
                ? stretch.messages()
                : stretch.messages().stream()
                        .filter(message -> message.origin().offset() >= position)
                        .toList();
    }

    void maintain() throws IOException {
        writer.maintain();
    }

    boolean hasWorkInFlight() {
        return writer.hasWorkInFlight();
    }

    /** Returns when the uncommitted work reaches the sink's commit age, or null if there is no such work. */
    @Nullable
    Deadline commitBy() {
        return commitBy;
    }

    boolean isCommitDue() {
        return commitBy != null && (commitBy.hasPassed() || writer.wantsCommit());
    }

    void commit() throws IOException {
        sink.commit(
                writer,
                uncommitted.stream()
                        .collect(Collectors.toMap(cursor -> cursor.stream().name(), Cursor::position)));
        uncommitted.forEach(Cursor::markCommitted);
        uncommitted.clear();
        uncommittedDeadLetters.set(0);
        commitBy = null;
    }

    /** Releases the cursors' streams, and returns whether any stream is left. */
    boolean release(List<Cursor> cursors) throws IOException {
        List<String> streams = namesOf(cursors);
        writer.release(streams);
        streams.forEach(claimed::remove);
        return !claimed.isEmpty();
    }

    /** Any thread may call this. */
    long uncommittedDeadLetters() {
        return uncommittedDeadLetters.get();
    }

    void abort() {
        writer.abort();
    }

    private static List<String> namesOf(List<Cursor> cursors) {
        return cursors.stream().map(cursor -> cursor.stream().name()).toList();
    }
}
