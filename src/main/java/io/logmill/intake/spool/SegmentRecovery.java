package io.logmill.intake.spool;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.logmill.intake.IdempotencyKeys;
import io.logmill.row.Payload;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds, after a restart, how much of a segment is whole. */
final class SegmentRecovery {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentRecovery.class);

    private SegmentRecovery() {}

    /** Sets each segment's size and end offset, restores its idempotency keys and holds, and cuts off what follows its last whole entry. */
    static List<Segment> recover(Path folder, DamagedBytes damaged, IdempotencyKeys keys, Holds holds)
            throws IOException {
        List<Segment> segments = Segment.list(folder);
        for (int i = 0; i < segments.size(); i++) {
            Segment next = i + 1 < segments.size() ? segments.get(i + 1) : null;
            long nextOffset = next != null && Files.size(next.file) > SegmentFormat.FILE_HEADER_BYTES
                    ? next.firstOffset
                    : Long.MAX_VALUE;
            recover(segments.get(i), nextOffset, damaged, keys, holds);
        }
        for (Segment missing : Segment.listMissing(folder)) {
            reportIfShort(missing, SyncedMark.read(missing), damaged);
            missing.delete();
        }
        return segments;
    }

    /**
     * Recovers one segment. Entries from {@code nextOffset} on are ignored: their requests were refused but could not be rolled
     * back, and the next segment reuses their offsets.
     */
    private static void recover(
            Segment segment, long nextOffset, DamagedBytes damaged, IdempotencyKeys keys, Holds holds)
            throws IOException {
        SyncedMark mark = SyncedMark.read(segment);
        try (FileChannel channel = FileChannel.open(segment.file, READ, WRITE)) {
            Payload file = Payload.of(channel, 0, channel.size());
            SegmentFormat.refuseNewerVersion(segment, file);
            SegmentFormat.Entry entry;
            while ((entry = SegmentFormat.nextEntry(segment, file, segment.size)) != null
                    && entry.offset() < nextOffset) {
                segment.size = entry.endPosition();
                segment.endOffset = entry.offset() + 1;
                recall(file, entry, keys, holds);
            }
            if (file.size() > segment.size) {
                if (isUnfinished(segment, file) && (mark == null || mark.size() <= segment.size)) {
                    LOG.warn(
                            "Cut {} bytes of a request that was never acknowledged off the end of {}",
                            file.size() - segment.size,
                            segment.file);
                } else {
                    damaged.setAside(segment, file, segment.size, file.size());
                }
                channel.truncate(segment.size);
            }
            // A killed process leaves unsynced entries in the page cache. They must be synced before a sink sees them.
            channel.force(true);
        }
        reportIfShort(segment, mark, damaged);
        SyncedMark.write(segment);
    }

    private static void reportIfShort(Segment segment, @Nullable SyncedMark mark, DamagedBytes damaged) {
        if (mark != null && mark.endOffset() > segment.endOffset) {
            damaged.reportMissing(segment, segment.size, segment.endOffset, mark.endOffset());
        }
    }

    /** Restores an entry's idempotency key and hold. The key of a damaged request is dropped, so that its sender's retry is stored. */
    private static void recall(Payload file, SegmentFormat.Entry entry, IdempotencyKeys keys, Holds holds)
            throws IOException {
        Payload content = file.slice(entry.contentPosition(), entry.endPosition());
        byte[] metadata = content.slice(0, entry.metadataBytes()).toArray();
        if (EntryMetadata.mayNeedRecalling(metadata) && SegmentFormat.checksum(content) == entry.checksum()) {
            Optional.ofNullable(EntryMetadata.decodeKey(metadata)).ifPresent(keys::remember);
            Optional.ofNullable(EntryMetadata.decodeHold(metadata))
                    .ifPresent(hold -> holds.replace(hold, entry.offset()));
        }
    }

    /**
     * Whether the segment ends in a write that was cut short. Such a write leaves part of a header, or a whole header and part of
     * its entry.
     */
    private static boolean isUnfinished(Segment segment, Payload file) throws IOException {
        return file.size() - segment.size < SegmentFormat.entryBytes(Payload.EMPTY, Payload.EMPTY)
                || SegmentFormat.entryAt(segment, file, segment.size) != null;
    }
}
