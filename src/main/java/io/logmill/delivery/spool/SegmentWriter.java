package io.logmill.delivery.spool;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.logmill.row.Payload;
import io.logmill.storage.LocalFolder;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;

/** Appends entries to a new segment, which shows them only once they are synced. */
final class SegmentWriter implements Closeable {
    private static final int BUFFER_BYTES = 256 * 1024;

    private final Segment segment;
    private final FileChannel channel;
    private OutputStream out;
    private long position;
    private long nextOffset;

    SegmentWriter(Segment segment) throws IOException {
        this.segment = segment;
        this.channel = FileChannel.open(segment.file, CREATE, TRUNCATE_EXISTING, WRITE);
        this.out = new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES);
        this.position = segment.size;
        this.nextOffset = segment.firstOffset;
        try {
            out.write(SegmentFormat.fileHeader());
            sync();
            LocalFolder.syncNames(requireNonNull(segment.file.getParent()));
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    Segment segment() {
        return segment;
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

    void sync() throws IOException {
        out.flush();
        channel.force(false);
    }

    /** Lets readers see what was synced. */
    void publish() {
        segment.size = position;
        segment.endOffset = nextOffset;
    }

    /** Takes back what was not published, so that a refused request is not delivered after a restart. */
    void rollBack() throws IOException {
        out = new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES);
        position = segment.size;
        nextOffset = segment.endOffset;
        channel.truncate(position).position(position).force(false);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
