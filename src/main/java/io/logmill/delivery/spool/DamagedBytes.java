package io.logmill.delivery.spool;

import io.logmill.row.Payload;
import io.logmill.storage.Folder;
import io.logmill.storage.LocalFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies the unreadable parts of segments to a folder where an operator can look at them. */
final class DamagedBytes {
    private static final Logger LOG = LoggerFactory.getLogger(DamagedBytes.class);

    private final Path folder;
    private final Runnable counter;
    private final Set<Path> reported = new HashSet<>();

    DamagedBytes(Path spoolFolder, Runnable counter) {
        this.folder = spoolFolder.resolve("damaged");
        this.counter = counter;
    }

    /** Every sink meets the same damage, and it is reported once. */
    synchronized void setAside(Segment segment, Payload file, long from, long to) throws IOException {
        Path copy = folder.resolve(segment.file.getFileName() + "-" + from + ".damaged");
        if (reported.contains(copy)) {
            return;
        }
        Folder target = new LocalFolder(folder);
        String name = String.valueOf(copy.getFileName());
        target.delete(name);
        try (OutputStream out = target.create(name)) {
            file.slice(from, to).writeTo(out);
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
}
