package io.logmill.intake.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One file of a spool, named by the spool's id and the file's first offset. Only the writer changes it; readers stay
 * within the size that it has published.
 */
final class Segment {
    /**
     * The most entries in a segment. A restart continues this far past the last segment's first offset, so that no offset is used
     * twice even if entries were lost.
     */
    static final int MAX_ENTRIES = 65_536;

    private static final Pattern NAME = Pattern.compile("([0-9a-f]{32})-(\\d{19})(\\.\\w+)");
    private static final String EXTENSION = ".segment";

    final Path file;
    final Path markFile;
    final String spoolId;
    final long firstOffset;

    /** The offset after the last synced entry. */
    volatile long endOffset;

    /** The bytes that are synced. */
    volatile long size = SegmentFormat.FILE_HEADER_BYTES;

    /** Whether someone else has deleted the file. */
    volatile boolean isMissing;

    Segment(Path folder, String spoolId, long firstOffset) {
        String name = String.format(Locale.ROOT, "%s-%019d", spoolId, firstOffset);
        this.file = folder.resolve(name + EXTENSION);
        this.markFile = folder.resolve(name + SyncedMark.EXTENSION);
        this.spoolId = spoolId;
        this.firstOffset = firstOffset;
        this.endOffset = firstOffset;
    }

    /** The segments in a folder, oldest first. */
    static List<Segment> list(Path folder) throws IOException {
        List<Segment> segments = named(folder, EXTENSION);
        if (segments.stream().map(segment -> segment.spoolId).distinct().count() > 1) {
            throw new IOException(
                    folder + " holds the segments of more than one spool. Deliver each from a data folder of its own.");
        }
        return segments;
    }

    /** Lists the segments whose file is gone but whose {@code SyncedMark} is left. */
    static List<Segment> listMissing(Path folder) throws IOException {
        return named(folder, SyncedMark.EXTENSION).stream()
                .filter(segment -> Files.notExists(segment.file))
                .toList();
    }

    private static List<Segment> named(Path folder, String extension) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> NAME.matcher(String.valueOf(file.getFileName())))
                    .filter(name -> name.matches() && name.group(3).equals(extension))
                    .map(name -> new Segment(folder, name.group(1), Long.parseLong(name.group(2))))
                    .sorted(Comparator.comparingLong(segment -> segment.firstOffset))
                    .toList();
        }
    }

    /** Deletes the mark before the segment, because a mark without its segment would be reported as lost data. */
    void delete() throws IOException {
        Files.deleteIfExists(markFile);
        Files.deleteIfExists(file);
    }

    boolean isEmpty() {
        return endOffset == firstOffset;
    }

    long entryBytes() {
        return size - SegmentFormat.FILE_HEADER_BYTES;
    }

    static long entryBytesOf(List<Segment> segments) {
        return segments.stream().mapToLong(Segment::entryBytes).sum();
    }
}
