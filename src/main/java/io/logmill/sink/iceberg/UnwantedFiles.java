package io.logmill.sink.iceberg;

import io.logmill.concurrent.Daemons;
import io.logmill.delivery.Closing;
import java.io.OutputStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.io.FileIO;

/** Data files that were never part of a commit. A writer abandons them without calling the store, so the next writer deletes them. */
final class UnwantedFiles {
    private final Queue<Unwanted> files = new ConcurrentLinkedQueue<>();

    private record Unwanted(FileIO io, String location, OutputStream out) {}

    void add(FileIO io, String location, OutputStream out) {
        files.add(new Unwanted(io, location, out));
    }

    /** Deletes the files. A file that cannot be deleted stays as an orphan, which no reader sees. */
    void delete() {
        for (Unwanted next = files.poll(); next != null; next = files.poll()) {
            Unwanted file = next;
            Closing.quietly(file.out());
            Closing.quietly(() -> file.io().deleteFile(file.location()));
        }
    }

    /** Deletes on another thread if there is anything to delete, because a store that is down must not hold up a reload. */
    void deleteThen(Runnable next) {
        if (files.isEmpty()) {
            next.run();
        } else {
            Daemons.executor("unwanted-files").execute(() -> {
                delete();
                next.run();
            });
        }
    }
}
