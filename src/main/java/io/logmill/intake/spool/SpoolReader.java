package io.logmill.intake.spool;

import io.logmill.delivery.Closing;
import io.logmill.row.Message;
import io.logmill.row.Payload;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a spool's requests from disk, in order, on one thread. */
final class SpoolReader implements AutoCloseable {
    private final String stream;
    private final List<Segment> segments;
    private final DamagedBytes damaged;
    private @Nullable Segment current;
    private @Nullable FileChannel channel;
    private long filePosition;
    private long lastOffset;

    SpoolReader(String stream, List<Segment> segments, DamagedBytes damaged) {
        this.stream = stream;
        this.segments = segments;
        this.damaged = damaged;
    }

    /** The first readable request from {@code position} up to {@code end}, or null. It is valid until the next call. */
    @Nullable
    Message read(long position, long end) throws IOException {
        for (Segment segment : segments) {
            if (segment.endOffset > position && segment.firstOffset < end && !segment.isEmpty()) {
                Message message = read(segment, position, end);
                if (message != null) {
                    return message;
                }
            }
        }
        return null;
    }

    private @Nullable Message read(Segment segment, long position, long end) throws IOException {
        if (channel == null || !segment.equals(current) || position <= lastOffset) {
            close();
            if (segment.isMissing) {
                return null;
            }
            channel = FileChannel.open(segment.file);
            current = segment;
            filePosition = SegmentFormat.FILE_HEADER_BYTES;
            lastOffset = -1;
        }
        // The writer updates the size before the offset, so reading them in this order gives a size that covers every
        // entry below the offset.
        long endOffset = segment.endOffset;
        long size = segment.size;
        Payload file = Payload.of(channel, 0, Math.min(size, channel.size()));
        long lastWhole = filePosition;
        while (filePosition < file.size()) {
            SegmentFormat.Entry entry = SegmentFormat.nextEntry(segment, file, filePosition);
            long found = entry == null ? file.size() : entry.position();
            // Damage is not reported if it lies before a request that the sink already has, since the sink lost
            // nothing.
            if (found > filePosition && (entry == null || entry.offset() > position)) {
                damaged.setAside(segment, file, filePosition, found);
            }
            if (entry == null) {
                filePosition = found;
                break;
            } else if (entry.offset() >= end) {
                filePosition = found;
                return null;
            }
            Message message = entry.offset() >= position ? decode(segment, file, entry) : null;
            filePosition = entry.endPosition();
            lastWhole = filePosition;
            lastOffset = entry.offset();
            if (message != null) {
                return message;
            }
        }
        if (file.size() < size) {
            damaged.reportMissing(segment, lastWhole, Math.max(lastOffset + 1, segment.firstOffset), endOffset);
        }
        return null;
    }

    private @Nullable Message decode(Segment segment, Payload file, SegmentFormat.Entry entry) throws IOException {
        Payload content =
                file.slice(entry.contentPosition(), entry.endPosition()).loaded();
        if (SegmentFormat.checksum(content) != entry.checksum()) {
            damaged.setAside(segment, file, entry.position(), entry.endPosition());
            return null;
        }
        byte[] metadata = content.slice(0, entry.metadataBytes()).toArray();
        return EntryMetadata.decode(
                metadata, stream, entry.offset(), content.slice(entry.metadataBytes(), content.size()));
    }

    /** Lets go of a segment that may soon be deleted, since an open channel would keep its space in use. */
    void closeIfBelow(long position) {
        if (current != null && current.endOffset <= position) {
            close();
        }
    }

    @Override
    public void close() {
        Closing.quietly(channel);
        channel = null;
        current = null;
    }
}
