package io.logmill.delivery.spool;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.logmill.delivery.IdempotencyKeys;
import io.logmill.row.Payload;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds, after a restart, how much of a segment is whole. */
final class SegmentRecovery {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentRecovery.class);

    private SegmentRecovery() {}

    /** Sets the segment's size and end offset, recalls its keys, and cuts off what follows its last whole entry. */
    static void recover(Segment segment, DamagedBytes damaged, IdempotencyKeys keys) throws IOException {
        try (FileChannel channel = FileChannel.open(segment.file, READ, WRITE)) {
            Payload file = Payload.of(channel, 0, channel.size());
            SegmentFormat.refuseNewerVersion(segment, file);
            SegmentFormat.Entry entry;
            while ((entry = SegmentFormat.nextEntry(segment, file, segment.size)) != null) {
                segment.size = entry.endPosition();
                segment.endOffset = entry.offset() + 1;
                recallKey(file, entry, keys);
            }
            if (file.size() > segment.size) {
                if (isTorn(segment, file)) {
                    LOG.warn(
                            "Cut {} bytes of a half-written request off the end of {}",
                            file.size() - segment.size,
                            segment.file);
                } else {
                    damaged.setAside(segment, file, segment.size, file.size());
                }
                channel.truncate(segment.size);
            }
            // A killed process leaves unsynced entries in the page cache, and no sink may see those.
            channel.force(true);
        }
    }

    /** The key of a damaged request is forgotten, so that its sender's retry is stored. */
    private static void recallKey(Payload file, SegmentFormat.Entry entry, IdempotencyKeys keys) throws IOException {
        Payload content = file.slice(entry.contentPosition(), entry.endPosition());
        byte[] metadata = content.slice(0, entry.metadataBytes()).toArray();
        if (EntryMetadata.mentionsKey(metadata) && SegmentFormat.checksum(content) == entry.checksum()) {
            Optional.ofNullable(EntryMetadata.decodeKey(metadata)).ifPresent(keys::remember);
        }
    }

    /** A write that was cut short leaves part of a header, or a whole header and part of what it announces. */
    private static boolean isTorn(Segment segment, Payload file) throws IOException {
        return file.size() - segment.size < SegmentFormat.entryBytes(Payload.EMPTY, Payload.EMPTY)
                || SegmentFormat.entryAt(segment, file, segment.size) != null;
    }
}
