package io.logmill.source.files;

import io.logmill.delivery.Positions;
import io.logmill.delivery.Sink;
import io.logmill.delivery.StreamGroup;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.util.List;

/**
 * Tracks how far each file has been loaded into one sink. A position stays in the commits only until it is saved as a note, so
 * that commits stay small however many files were loaded. A note is an empty file that is named after the position.
 */
final class LoadedPositions {
    private final Folder notes;
    private final Positions committed;

    /** Reads the commits as they are now. */
    LoadedPositions(Sink sink) throws IOException {
        this.notes = sink.notes();
        this.committed = sink.positions(StreamGroup.LOAD);
    }

    long of(String stream) throws IOException {
        return Math.max(committed.of(stream), noted(stream));
    }

    long noted(String stream) throws IOException {
        return notesOf(stream).stream().mapToLong(Long::longValue).max().orElse(0);
    }

    /** Makes the position durable. The caller must have claimed the stream. */
    void note(String stream, long position) throws IOException {
        List<Long> earlier = notesOf(stream);
        if (position > 0 && !earlier.contains(position)) {
            notes.create(folderOf(stream) + "/" + position).close();
        }
        notes.sync(folderOf(stream));
        for (long other : earlier) {
            if (other < position) {
                notes.delete(folderOf(stream) + "/" + other);
            }
        }
    }

    private List<Long> notesOf(String stream) throws IOException {
        return notes.list(folderOf(stream)).stream()
                .map(Folder.Entry::name)
                .filter(name -> name.matches("\\d{1,18}"))
                .map(Long::valueOf)
                .toList();
    }

    /** The name ends in a hash, which spreads the streams over 256 folders. */
    private static String folderOf(String stream) {
        return "loaded/" + stream.substring(stream.length() - 2) + "/" + stream;
    }
}
