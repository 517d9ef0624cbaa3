package io.logmill.source.kafka.streams;

import com.google.common.collect.Sets;
import io.logmill.concurrent.Daemons;
import io.logmill.delivery.Failures;
import io.logmill.delivery.Positions;
import io.logmill.delivery.Sink;
import io.logmill.delivery.StreamGroup;
import io.logmill.delivery.lanes.Destination;
import io.logmill.source.kafka.Brokers;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * What the sinks hold of a stream. If the stream is not named by a topic id, each sink has notes that say which topic it belongs
 * to. The notes are needed because Kafka drops a group's offsets when they expire or their topic is deleted.
 *
 * @param positions one for each sink that has the stream
 * @param notes the names of the notes, which are empty files
 */
public record StoredStream(List<Long> positions, List<String> notes) {
    static final StoredStream NONE = new StoredStream(List.of(), List.of());

    private static final String NOTES = "topics";
    private static final String ID_NOTE = "id-";
    private static final String SHARED_NOTE = "shared";

    /** Every sink failed, or took too long. */
    public static final class NoAnswerException extends IOException {
        private static final long serialVersionUID = 1;

        public final transient Map<String, String> failureOfSink;

        NoAnswerException(Map<String, String> failureOfSink) {
            super(failureOfSink.toString());
            this.failureOfSink = failureOfSink;
        }
    }

    public boolean exists() {
        return !positions.isEmpty();
    }

    long highestPosition() {
        return positions.stream().mapToLong(Long::longValue).max().orElse(0);
    }

    boolean isKeptBy(TopicPartition partition) {
        return notes.contains(StreamNames.byName(partition));
    }

    boolean isKept() {
        return notes.stream().anyMatch(note -> note.startsWith("kafka-"));
    }

    boolean hasId() {
        return notes.stream().anyMatch(note -> note.startsWith(ID_NOTE));
    }

    boolean hasId(Uuid id) {
        return notes.contains(ID_NOTE + StreamNames.hex(id));
    }

    /**
     * Returns the Kafka streams that the sinks have. Only the given streams are read, and the others are returned as
     * {@link #NONE}. A sink that is down is left out, but at least one sink must answer.
     */
    public static Map<String, StoredStream> find(Destination destination, Set<String> streams) throws IOException {
        List<Callable<Map<String, StoredStream>>> questions = new ArrayList<>();
        destination.sinks().forEach(sink -> questions.add(() -> findIn(sink.sink(), streams)));
        // A dead store can leave a call unanswered for minutes.
        ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("stored-streams"));
        try {
            return merge(destination, threads.invokeAll(questions, Brokers.TIMEOUT.toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while asking the sinks for their streams");
        } finally {
            threads.shutdownNow();
        }
    }

    private static Map<String, StoredStream> merge(
            Destination destination, List<Future<Map<String, StoredStream>>> answers)
            throws IOException, InterruptedException {
        Map<String, StoredStream> found = new HashMap<>();
        Map<String, String> failures = new HashMap<>();
        for (int i = 0; i < answers.size(); i++) {
            String sink = destination.sinks().get(i).name();
            try {
                answers.get(i).get().forEach((stream, stored) -> found.merge(stream, stored, StoredStream::and));
            } catch (ExecutionException e) {
                failures.put(sink, Failures.describe(e));
            } catch (CancellationException e) {
                failures.put(sink, "The store does not answer");
            }
        }
        if (failures.size() == answers.size()) {
            throw new NoAnswerException(failures);
        }
        return found;
    }

    private StoredStream and(StoredStream other) {
        return new StoredStream(
                Stream.concat(positions.stream(), other.positions.stream()).toList(),
                Stream.concat(notes.stream(), other.notes.stream()).toList());
    }

    private static Map<String, StoredStream> findIn(Sink sink, Set<String> streams) throws IOException {
        Positions positions = sink.positions(StreamGroup.SERVICE);
        Set<String> noted =
                sink.notes().list(NOTES).stream().map(Folder.Entry::name).collect(Collectors.toSet());
        Map<String, StoredStream> found = new HashMap<>();
        for (String stream : Sets.union(positions.streams(), noted)) {
            if (streams.contains(stream)) {
                List<String> notes = noted.contains(stream) ? readNotes(sink, stream) : List.of();
                found.put(stream, new StoredStream(List.of(positions.of(stream)), notes));
            } else if (stream.startsWith("kafka-")) {
                found.put(stream, NONE);
            }
        }
        return found;
    }

    /** Stores the marker's facts as notes in a sink, before a lane writes the partition there. */
    public static void note(Sink sink, TopicPartition partition, TopicMarker marker) throws IOException {
        String unnamed = StreamNames.unnamed(partition.partition());
        if (marker.leftUnnamed() && readNotes(sink, unnamed).isEmpty()) {
            // It may be that no writer ever claims that stream again, so its last commit is completed here.
            sink.claim(StreamGroup.SERVICE, List.of(unnamed), () -> {}).close();
            addNote(sink, unnamed, SHARED_NOTE);
        }
        String kept = marker.keptStream();
        if (unnamed.equals(kept)) {
            addNote(sink, unnamed, StreamNames.byName(partition));
        }
        if (kept != null && marker.hasId()) {
            addNote(sink, kept, ID_NOTE + StreamNames.hex(marker.topicId()));
        }
    }

    private static List<String> readNotes(Sink sink, String stream) throws IOException {
        return sink.notes().list(NOTES + "/" + stream).stream()
                .map(Folder.Entry::name)
                .toList();
    }

    private static void addNote(Sink sink, String stream, String note) throws IOException {
        Folder home = sink.notes();
        String folder = NOTES + "/" + stream;
        if (!home.exists(folder + "/" + note)) {
            home.create(folder + "/" + note).close();
            home.sync(folder);
        }
    }
}
