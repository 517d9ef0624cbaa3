package io.logmill.intake.spool;

import static java.util.Objects.requireNonNull;

import io.logmill.delivery.Closing;
import io.logmill.row.Payload;
import io.logmill.storage.LocalFolder;
import io.logmill.storage.RenamingFolder;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/** Appends entries to a new segment. Readers see the entries only once they are synced. */
final class SegmentWriter implements Closeable {

    private static final String RESTORING = "restoring.tmp";

    private final Segment segment;
    private final AppendingFile out;
    private long position;
    private long nextOffset;

    SegmentWriter(Segment segment) throws IOException {
        this.segment = segment;
        this.out = new AppendingFile(segment.file);
        this.position = segment.size;
        this.nextOffset = segment.firstOffset;
        try {
            out.write(SegmentFormat.fileHeader());
            sync();
            LocalFolder.syncNames(requireNonNull(segment.file.getParent()));
        } catch (IOException | Error e) {
            Closing.quietly(out);
            throw e;
        }
    }

    /** The offset of the next entry. */
    long nextOffset() {
        return nextOffset;
    }

    boolean isFull(long maxBytes) {
        return position >= maxBytes || nextOffset - segment.firstOffset >= Segment.MAX_ENTRIES;
    }

    void append(Payload metadata, Payload body, int checksum) throws IOException {
        SegmentFormat.Entry entry =
                new SegmentFormat.Entry(position, nextOffset++, (int) metadata.size(), body.size(), checksum);
        out.write(SegmentFormat.entryHeader(segment, entry));
        metadata.writeTo(out);
        body.writeTo(out);
        position = entry.endPosition();
    }

    /** Makes the entries durable, or fails. */
    void sync() throws IOException {
        out.sync();
        if (!isInPlace()) {
            throw new IOException(segment.file + " was deleted");
        }
    }

    boolean isInPlace() throws IOException {
        return out.isInPlace();
    }

    /** Writes a deleted segment again from the file that is still open. Nothing can be appended afterwards. */
    void restore() throws IOException {
        RenamingFolder folder = new LocalFolder(requireNonNull(segment.file.getParent()));
        folder.delete(RESTORING);
        try (OutputStream copy = folder.create(RESTORING)) {
            Payload content = out.content();
            content.slice(0, Math.min(content.size(), segment.size)).writeTo(copy);
        }
        folder.move(RESTORING, String.valueOf(segment.file.getFileName()));
        folder.sync("");
        SyncedMark.write(segment);
    }

    Segment segment() {
        return segment;
    }

    /** Lets readers see what was synced. */
    void publish() {
        segment.size = position;
        segment.endOffset = nextOffset;
    }

    /** Removes the entries that were not published, so that a refused request is not delivered after a restart. */
    void rollBack() throws IOException {
        position = segment.size;
        nextOffset = segment.endOffset;
        out.truncate(position);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
