package io.logmill.delivery.deadletters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.delivery.Sink;
import io.logmill.delivery.commit.LoggedSink;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.util.List;
import java.util.UUID;

/**
 * Records in a dead-letter folder which store the letters under a sink's name belong to. A renamed sink uses this to tell its own
 * earlier letters from those of a removed sink, which must never be replayed into it.
 */
public final class DeadLetterOwner {
    private static final String PREFIX = "store-";

    private DeadLetterOwner() {}

    /** The note is an empty file, whose name stands for the store. */
    public static void note(String pipeline, Sink sink) throws IOException {
        Folder folder = sink.deadLetters();
        String directory = LoggedSink.deadLetterDirectory(pipeline, sink.name());
        String own = noteOf(sink, folder);
        List<String> notes = notesIn(folder, directory);
        if (!notes.contains(own)) {
            // Several writers may do this at once.
            folder.createIfAbsent(directory + "/" + own, new byte[0], directory + "/" + UUID.randomUUID() + ".tmp");
        }
        for (String note : notes) {
            if (!note.equals(own)) {
                folder.delete(directory + "/" + note);
            }
        }
    }

    /** Whether the letters that the folder holds under another name were this sink's. */
    public static boolean wasCalled(String name, String pipeline, Sink sink, Folder folder) throws IOException {
        List<String> notes = notesIn(folder, LoggedSink.deadLetterDirectory(pipeline, name));
        // The first release left no notes, but a folder inside a table is that table's.
        return notes.isEmpty() ? liesInTable(folder, sink) : notes.equals(List.of(noteOf(sink, folder)));
    }

    private static List<String> notesIn(Folder folder, String directory) throws IOException {
        return folder.list(directory).stream()
                .map(Folder.Entry::name)
                .filter(name -> name.startsWith(PREFIX))
                .toList();
    }

    /** A table that holds its dead letters can be moved with them. */
    private static String noteOf(Sink sink, Folder folder) throws IOException {
        return PREFIX
                + (liesInTable(folder, sink)
                        ? "around"
                        : UUID.nameUUIDFromBytes(sink.store().getBytes(UTF_8)));
    }

    public static boolean liesInTable(Folder folder, Sink sink) throws IOException {
        Folder table = sink.table();
        return table != null && folder.location().startsWith(table.location() + "/");
    }
}
