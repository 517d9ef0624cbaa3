package io.logmill.intake.spool;

import static java.util.Objects.requireNonNull;

import io.logmill.concurrent.Deadline;
import io.logmill.parse.envelope.PackedWriter;
import io.logmill.parse.framing.Framer;
import io.logmill.parse.framing.RecordEdges;
import io.logmill.parse.framing.WriterKey;
import io.logmill.row.Message;
import io.logmill.row.Origin;
import io.logmill.row.Payload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sorts a sender's held lines and its new ones into those of finished records, and those that must wait for more. */
final class RecordSplit {
    private final Framer framer;
    private final List<Message> input;
    private final RecordEdges edges;
    private final long heldLines;
    private final Map<WriterKey, Deadline> silentAt = new HashMap<>();
    private long nextNumber;

    /** {@code fresh} holds the new lines. It is null if no request has come and only time has passed. */
    RecordSplit(Framer framer, Hold before, @Nullable Message fresh) throws IOException {
        Message held =
                new Message(new Origin("held", 0, 0, null, Map.of()), before.lines(), Message.Format.PACKED, null);
        this.framer = framer;
        this.input = fresh == null ? List.of(held) : List.of(held, fresh);
        this.edges = framer.edgeScanners().get();
        framer.readLines(List.of(held), edges);
        this.heldLines = edges.lines();
        framer.readLines(input.subList(1, input.size()), edges);
    }

    /** Chooses the records that go on waiting. If there is no room for all, the records with the most recent lines are preferred. */
    void keepOpen(Map<WriterKey, Deadline> silentBefore, Duration timeout, Holds.Room room) {
        Deadline renewed = Deadline.after(timeout);
        List<Map.Entry<WriterKey, RecordEdges.Edge>> writers =
                new ArrayList<>(edges.byWriter().entrySet());
        writers.sort(Comparator.comparingLong(writer -> -writer.getValue().lastLine()));

        for (Map.Entry<WriterKey, RecordEdges.Edge> writer : writers) {
            RecordEdges.Edge edge = writer.getValue();
            Deadline silence =
                    edge.lastLine() >= heldLines ? renewed : silentBefore.getOrDefault(writer.getKey(), renewed);
            if (edge.isOpen() && !silence.hasPassed() && room.take(edge.storedBytes())) {
                silentAt.put(writer.getKey(), silence);
            }
        }
    }

    /** Packs the lines of finished records into {@code finished}, and returns the others. */
    Hold write(String sender, OutputStream finished) throws IOException {
        ByteArrayOutputStream waiting = new ByteArrayOutputStream();
        PackedWriter ofFinished = new PackedWriter(finished);
        PackedWriter ofWaiting = new PackedWriter(waiting);
        long firstWaiting = silentAt.keySet().stream()
                .mapToLong(writer -> edgeOf(writer).recordStart())
                .min()
                .orElse(Long.MAX_VALUE);
        framer.readLines(input, lines -> {
            for (int line = 0; line < lines.size(); line++, nextNumber++) {
                WriterKey writer = nextNumber < firstWaiting ? null : edges.writerOf(lines, line);
                boolean waits = writer != null
                        && silentAt.containsKey(writer)
                        && nextNumber >= edgeOf(writer).recordStart();
                (waits ? ofWaiting : ofFinished).copy(lines, line);
            }
        });
        return new Hold(sender, Payload.of(waiting.toByteArray()), silentAt);
    }

    private RecordEdges.Edge edgeOf(WriterKey writer) {
        return requireNonNull(edges.byWriter().get(writer));
    }
}
