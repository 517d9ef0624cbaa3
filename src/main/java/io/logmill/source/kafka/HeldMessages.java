package io.logmill.source.kafka;

import io.logmill.parse.framing.RecordEdges;
import io.logmill.parse.framing.WriterKey;
import io.logmill.row.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Holds back a partition's messages while a record may still continue in a later message. It releases messages only up to a point
 * that no record spans, so that no sink's position ever falls inside a record.
 */
final class HeldMessages {
    private static final long MAX_BYTES = 8L << 20;
    private static final int MESSAGE_BYTES = 200;
    private static final long OPEN = Long.MAX_VALUE;

    private final Function<Message, Map<WriterKey, RecordEdges.Edge>> edgesOf;
    private final long timeoutNanos;
    private final LongSupplier nanoClock;
    private final List<Held> held = new ArrayList<>();
    private final Map<WriterKey, OpenEnd> openEnds = new HashMap<>();
    private long bytes;

    /** The message with a writer's last line, whose record may go on. */
    private record OpenEnd(Held held, boolean isInLine) {}

    private static final class Held {
        final Message message;
        final long heldAtNanos;

        /** The writers whose last line so far is in this message. */
        final List<WriterKey> openWriters = new ArrayList<>(1);

        /** The offset of the last message that continues one of this message's records, or else this message's own offset. */
        long reach;

        Held(Message message, long heldAtNanos) {
            this.message = message;
            this.heldAtNanos = heldAtNanos;
            this.reach = message.origin().offset();
        }

        long offset() {
            return message.origin().offset();
        }

        long bytes() {
            return MESSAGE_BYTES + message.payload().size();
        }
    }

    HeldMessages(
            Function<Message, Map<WriterKey, RecordEdges.Edge>> edgesOf, Duration timeout, LongSupplier nanoClock) {
        this.edgesOf = edgesOf;
        this.timeoutNanos = timeout.toNanos();
        this.nanoClock = nanoClock;
    }

    /** Holds a message. The timeout for the rest of its record runs from {@code arrivalNanos}. */
    void add(Message message, long arrivalNanos) {
        Held next = new Held(message, arrivalNanos);
        edgesOf.apply(message).forEach((writer, edge) -> {
            OpenEnd previous = openEnds.remove(writer);
            if (previous != null) {
                previous.held().openWriters.remove(writer);
                if (previous.isInLine() || !edge.beginsRecord()) {
                    previous.held().reach = next.offset();
                }
            }
            if (edge.isOpen()) {
                openEnds.put(writer, new OpenEnd(next, edge.endsInLine()));
                next.openWriters.add(writer);
            }
        });
        held.add(next);
        bytes += next.bytes();
    }

    /**
     * Takes out the messages whose records are complete.
     *
     * @param isCaughtUp whether there is nothing more to read; until then the timeout does not apply, since the next line may be
     *     unread
     * @param flushEnd the messages below this offset need not wait for the timeout
     */
    List<Message> release(boolean isCaughtUp, long flushEnd) {
        boolean isFull = bytes > MAX_BYTES;
        long now = nanoClock.getAsLong();
        long reach = -1;
        int cut = 0;
        for (int i = 0; i < held.size() && reach != OPEN; i++) {
            Held next = held.get(i);
            boolean hasWaited = next.offset() < flushEnd || now - next.heldAtNanos >= timeoutNanos;
            boolean isOverdue = (isCaughtUp && hasWaited) || (isFull && i < held.size() / 2);
            reach = Math.max(reach, next.openWriters.isEmpty() || isOverdue ? next.reach : OPEN);
            cut = reach == next.offset() ? i + 1 : cut;
        }
        return take(isFull && cut == 0 ? held.size() : cut);
    }

    List<Message> releaseAll() {
        return take(held.size());
    }

    private List<Message> take(int count) {
        List<Held> first = held.subList(0, count);
        List<Message> messages = first.stream().map(entry -> entry.message).toList();
        for (Held entry : first) {
            bytes -= entry.bytes();
            entry.openWriters.forEach(openEnds::remove);
        }
        first.clear();
        return messages;
    }

    /** The offset of the first message that is held, or {@code otherwise}. */
    long firstOffset(long otherwise) {
        return held.isEmpty() ? otherwise : held.get(0).offset();
    }

    /** The offset after the last message that is held. There must be one. */
    long endOffset() {
        return held.get(held.size() - 1).offset() + 1;
    }

    long bytes() {
        return bytes;
    }
}
