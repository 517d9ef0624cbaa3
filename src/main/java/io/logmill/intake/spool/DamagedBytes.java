package io.logmill.intake.spool;

import io.logmill.row.Payload;
import io.logmill.row.SpillBuffer;
import io.logmill.storage.Folder;
import io.logmill.storage.LocalFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports the parts of segments that cannot be delivered, and copies what is left of them for an operator to look at. */
final class DamagedBytes {
    private static final Logger LOG = LoggerFactory.getLogger(DamagedBytes.class);

    private final Path folder;
    private final Runnable counter;
    private final Set<Path> reported = new HashSet<>();
    private final Set<Path> reportedMissing = new HashSet<>();

    DamagedBytes(Path spoolFolder, Runnable counter) {
        this.folder = spoolFolder.resolve("damaged");
        this.counter = counter;
    }

    /** Reports a damaged range and copies its bytes aside. Every sink meets the same damage, but it is reported only once. */
    synchronized void setAside(Segment segment, Payload file, long from, long to) throws IOException {
        Path copy = copyOf(segment, from);
        if (reported.contains(copy)) {
            return;
        }
        Folder target = new LocalFolder(folder);
        String name = String.valueOf(copy.getFileName());
        save(file.slice(from, to), target, name);
        try (SpillBuffer text = new SpillBuffer()) {
            BodyCompression.salvage(file.slice(from, to), text);
            if (text.size() > 0) {
                save(text.payload(), target, name + ".txt");
            }
        }
        target.sync("");
        reported.add(copy);
        counter.run();
        LOG.error(
                "Bytes {} to {} of {} are damaged and cannot be delivered. They were set aside as {}; delivery goes on after them.",
                from,
                to,
                segment.file,
                copy);
    }

    /** Reports that a segment no longer holds the requests from one offset up to another. Nothing is left to copy. */
    synchronized void reportMissing(Segment segment, long position, long firstOffset, long endOffset) {
        if (reportedMissing.add(segment.file)) {
            if (reported.add(copyOf(segment, position))) {
                counter.run();
            }
            LOG.error(
                    "{} was cut short or deleted, and lacks {} acknowledged requests from offset {} on. Their lines are lost to every sink that had not read them.",
                    segment.file,
                    endOffset - firstOffset,
                    firstOffset);
        }
    }

    private static void save(Payload bytes, Folder target, String name) throws IOException {
        target.delete(name);
        try (OutputStream out = target.create(name)) {
            bytes.writeTo(out);
        }
    }

    private Path copyOf(Segment segment, long position) {
        return folder.resolve(segment.file.getFileName() + "-" + position + ".damaged");
    }
}
