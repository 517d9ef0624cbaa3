package io.logmill.intake.spool;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.logmill.row.Payload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file beside a segment that records how far the segment was synced. Without it, a segment that was later cut short or deleted
 * would look like a request that was never finished. The mark itself is not synced, so it may lag behind the segment but is never
 * ahead of it.
 */
record SyncedMark(long size, long endOffset) {
    static final String EXTENSION = ".synced";

    private static final Logger LOG = LoggerFactory.getLogger(SyncedMark.class);
    private static final int FIELD_BYTES = 2 * Long.BYTES;

    /** Null if the segment has no readable mark. */
    static @Nullable SyncedMark read(Segment segment) throws IOException {
        try {
            byte[] bytes = Files.readAllBytes(segment.markFile);
            ByteBuffer fields = ByteBuffer.wrap(bytes);
            return bytes.length == FIELD_BYTES + Integer.BYTES && fields.getInt(FIELD_BYTES) == checksum(bytes)
                    ? new SyncedMark(fields.getLong(), fields.getLong())
                    : null;
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    /** Records the segment's size. A failure is not passed on, because it is no reason to refuse requests that are already synced. */
    static void write(Segment segment) {
        try (FileChannel file = FileChannel.open(segment.markFile, CREATE, WRITE)) {
            ByteBuffer bytes = ByteBuffer.allocate(FIELD_BYTES + Integer.BYTES)
                    .putLong(segment.size)
                    .putLong(segment.endOffset);
            file.write(bytes.putInt(checksum(bytes.array())).flip(), 0);
        } catch (IOException e) {
            LOG.debug("Cannot write {}", segment.markFile, e);
        }
    }

    private static int checksum(byte[] bytes) throws IOException {
        return SegmentFormat.checksum(Payload.of(bytes, 0, FIELD_BYTES));
    }
}
