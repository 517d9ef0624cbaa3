package io.logmill.intake.spool;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.logmill.row.Payload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The bytes of a segment, as docs/delivery.md lays them out. */
final class SegmentFormat {
    static final int FILE_HEADER_BYTES = 16;

    private static final long FILE_MAGIC =
            ByteBuffer.wrap("LMSPOOL\n".getBytes(US_ASCII)).getLong();
    private static final int VERSION = 2;
    private static final int ENTRY_MAGIC = 0xF14C4D45;
    private static final int ENTRY_HEADER_BYTES = 32;

    private SegmentFormat() {}

    /** An entry whose header is intact. */
    record Entry(long position, long offset, int metadataBytes, long bodyBytes, int checksum) {
        long contentPosition() {
            return position + ENTRY_HEADER_BYTES;
        }

        long contentBytes() {
            return metadataBytes + bodyBytes;
        }

        long endPosition() {
            return contentPosition() + contentBytes();
        }
    }

    static long entryBytes(Payload metadata, Payload body) {
        return ENTRY_HEADER_BYTES + metadata.size() + body.size();
    }

    /** Returns a segment's header. It holds the version twice, so that a damaged version is not mistaken for a newer one. */
    static byte[] fileHeader() {
        return ByteBuffer.allocate(FILE_HEADER_BYTES)
                .putLong(FILE_MAGIC)
                .putInt(VERSION)
                .putInt(~VERSION)
                .array();
    }

    static void refuseNewerVersion(Segment segment, Payload file) throws IOException {
        if (file.size() >= FILE_HEADER_BYTES) {
            ByteBuffer header = ByteBuffer.wrap(file.slice(0, FILE_HEADER_BYTES).toArray());
            int version = header.getInt(8);
            if (header.getLong(0) == FILE_MAGIC && version == ~header.getInt(12) && version > VERSION) {
                throw new IOException(segment.file + " has format " + version
                        + ", which a newer Logmill wrote. Run that release again.");
            }
        }
    }

    static byte[] entryHeader(Segment segment, Entry entry) {
        ByteBuffer header = ByteBuffer.allocate(ENTRY_HEADER_BYTES)
                .putInt(ENTRY_MAGIC)
                .putLong(entry.offset())
                .putInt(entry.metadataBytes())
                .putLong(entry.bodyBytes())
                .putInt(entry.checksum());
        return header.putInt(headerChecksum(segment, entry.position(), header.array()))
                .array();
    }

    /** The entry that begins at the position, or null if none does. It may reach past the end of the file. */
    static @Nullable Entry entryAt(Segment segment, Payload file, long position) throws IOException {
        if (position + ENTRY_HEADER_BYTES > file.size()) {
            return null;
        }
        ByteBuffer header = ByteBuffer.wrap(
                file.slice(position, position + ENTRY_HEADER_BYTES).toArray());
        if (header.getInt() != ENTRY_MAGIC
                || header.getInt(ENTRY_HEADER_BYTES - 4) != headerChecksum(segment, position, header.array())) {
            return null;
        }
        return new Entry(position, header.getLong(), header.getInt(), header.getLong(), header.getInt());
    }

    /** The first whole entry at or after the position, or null. */
    static @Nullable Entry nextEntry(Segment segment, Payload file, long from) throws IOException {
        for (long at = from; at < file.size(); at = file.find((byte) (ENTRY_MAGIC >>> 24), at + 1)) {
            Entry entry = entryAt(segment, file, at);
            if (entry != null) {
                return entry.endPosition() <= file.size() ? entry : null;
            }
        }
        return null;
    }

    static int checksum(Payload... parts) throws IOException {
        CRC32C checksum = new CRC32C();
        for (Payload part : parts) {
            part.addTo(checksum);
        }
        return (int) checksum.getValue();
    }

    /**
     * Computes the checksum of an entry's header. It also covers the entry's location, so that the search after damage cannot
     * mistake bytes in a request's body for an entry.
     */
    private static int headerChecksum(Segment segment, long position, byte[] header) {
        CRC32C checksum = new CRC32C();
        checksum.update(segment.spoolId.getBytes(US_ASCII));
        checksum.update(ByteBuffer.allocate(Long.BYTES).putLong(position).array());
        checksum.update(header, 0, ENTRY_HEADER_BYTES - 4);
        return (int) checksum.getValue();
    }
}
