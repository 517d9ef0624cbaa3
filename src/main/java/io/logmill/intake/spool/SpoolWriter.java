package io.logmill.intake.spool;

import io.logmill.concurrent.Deadline;
import io.logmill.delivery.Closing;
import io.logmill.delivery.Failures;
import io.logmill.intake.IdempotencyKey;
import io.logmill.intake.IdempotencyKeys;
import io.logmill.intake.RefusedException;
import io.logmill.row.Payload;
import io.logmill.storage.LocalFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Changes a spool's files: appends groups of requests, and deletes what was delivered. It serves one thread at a time. */
public final class SpoolWriter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SpoolWriter.class);
    private static final long MAX_SEGMENT_BYTES = 64L << 20;
    private static final Duration DELETION_SHOWN_FOR = Duration.ofHours(1);

    private final Path folder;
    private final long maxBytes;
    private final String id;
    private final IdempotencyKeys keys;
    private final List<Segment> segments;
    private final LongSupplier end;
    private final LongConsumer onPublished;

    private final DamagedBytes damaged;
    private @Nullable SegmentWriter writer;

    /** The offset at which the next segment begins. It applies while no segment is open. */
    private long nextOffset;

    private long delivered;
    private boolean keysAreDue;
    private volatile @Nullable String writeFailure;
    private volatile Deadline deletionShownUntil = Deadline.after(Duration.ZERO);

    record Append(
            Payload metadata,
            Payload body,
            int checksum,
            @Nullable IdempotencyKey key,
            boolean mayOverfill,
            Spool.Listener listener,
            CompletableFuture<Boolean> result) {
        long bytes() {
            return SegmentFormat.entryBytes(metadata, body);
        }
    }

    /** {@code end} is the offset up to which readers see requests, and {@code onPublished} moves it. */
    SpoolWriter(
            Path folder,
            long maxBytes,
            String id,
            IdempotencyKeys keys,
            List<Segment> segments,
            DamagedBytes damaged,
            LongSupplier end,
            LongConsumer onPublished) {
        this.folder = folder;
        this.maxBytes = maxBytes;
        this.id = id;
        this.keys = keys;
        this.segments = segments;
        this.damaged = damaged;
        this.nextOffset = segments.isEmpty() ? 0 : segments.get(segments.size() - 1).firstOffset + Segment.MAX_ENTRIES;
        this.end = end;
        this.onPublished = onPublished;
    }

    /** Takes as many appends as the current segment holds, and stores them with one sync. */
    void writeGroup(Deque<Append> appends) {
        List<Append> group = new ArrayList<>();
        try {
            long segmentBytes = Math.min(MAX_SEGMENT_BYTES, maxBytes / 8 + SegmentFormat.FILE_HEADER_BYTES + 1);
            SegmentWriter current = writer == null || writer.isFull(segmentBytes) ? startSegment() : writer;
            long firstOffset = current.nextOffset();
            long room = maxBytes - Segment.entryBytesOf(segments);
            while (!appends.isEmpty() && !current.isFull(segmentBytes) && !hasKeyOf(group, appends.element())) {
                Append append = appends.remove();
                if (admit(append, room)) {
                    room -= append.bytes();
                    group.add(append);
                    current.append(append.metadata(), append.body(), append.checksum());
                }
            }
            if (!group.isEmpty()) {
                current.sync();
                acknowledge(current, group, firstOffset);
            }
        } catch (IOException | RuntimeException | Error e) {
            group.addAll(appends);
            appends.clear();
            refuse(group, e);
        }
    }

    /**
     * Whether the group already has a request with this key. Such a retry waits for the next group, when the result of the first
     * attempt is known.
     */
    private static boolean hasKeyOf(List<Append> group, Append append) {
        IdempotencyKey key = append.key();
        return key != null
                && group.stream()
                        .map(Append::key)
                        .anyMatch(other -> other != null && other.name().equals(key.name()));
    }

    /** Returns whether the request should be written. If not, this method has already answered the request. */
    private boolean admit(Append append, long room) {
        try {
            if (keys.isRepeat(append.key())) {
                append.result().complete(false);
            } else if (append.bytes() > room && !append.mayOverfill()) {
                throw RefusedException.unavailable(
                        "The spool is full (logmill.limits.spool-size is " + maxBytes + " bytes).");
            }
        } catch (RefusedException e) {
            append.result().completeExceptionally(e);
        }
        return !append.result().isDone();
    }

    private void acknowledge(SegmentWriter current, List<Append> group, long firstOffset) {
        for (int i = 0; i < group.size(); i++) {
            try {
                group.get(i).listener().stored(i == 0 ? end.getAsLong() : firstOffset + i, firstOffset + i);
            } catch (RuntimeException | Error e) {
                // Earlier listeners have already been told their offsets, so the group cannot be rolled back.
                LOG.warn("A request will be read again from the spool in {}: {}", folder, Failures.describe(e));
            }
        }
        current.publish();
        try {
            onPublished.accept(current.nextOffset());
            group.forEach(append -> Optional.ofNullable(append.key()).ifPresent(keys::remember));
            writeFailure = null;
            SyncedMark.write(current.segment());
        } finally {
            group.forEach(append -> append.result().complete(true));
        }
    }

    private void refuse(List<Append> group, Throwable cause) {
        LOG.error("Cannot write to the spool in {}: {}", folder, Failures.describe(cause));
        try {
            if (writer != null) {
                writer.rollBack();
            }
        } catch (IOException e) {
            LOG.error("Cannot take a refused request back out of the spool in {}; a restart may deliver it", folder, e);
            closeSegment();
        }
        recoverFromDeletion();
        String failure = "The spool cannot be written: " + Failures.describe(cause);
        // A request that was answered already is stored, so the disk works.
        writeFailure = group.stream().allMatch(append -> append.result().isDone()) ? null : failure;
        group.forEach(append -> append.result().completeExceptionally(RefusedException.unavailable(failure)));
    }

    private SegmentWriter startSegment() throws IOException {

        closeSegment();
        LocalFolder.createDurably(folder);
        Segment segment = new Segment(folder, id, nextOffset);
        writer = new SegmentWriter(segment);
        // An empty segment of the same name has just been overwritten.
        segments.removeIf(other -> other.firstOffset == segment.firstOffset);
        segments.add(segment);
        return writer;
    }

    private void closeSegment() {
        if (writer != null) {
            nextOffset = writer.segment().endOffset;
            Closing.quietly(writer);
            writer = null;
        }
    }

    /**
     * Deletes the segments below the position. The newest file always stays, even if empty, because its name carries the spool's
     * id and offsets.
     */
    void deleteBelow(long position) {
        delivered = position;
        keysAreDue |= segments.stream().anyMatch(segment -> !segment.isEmpty() && segment.endOffset <= position);
        saveKeysIfDue();
        try {
            // Older files are deleted first, so that a full disk has room for a new file.
            while (segments.size() > 1 && (segments.get(0).isEmpty() || segments.get(0).endOffset <= position)) {
                segments.get(0).delete();
                segments.remove(0);
            }
            if (segments.size() == 1 && !segments.get(0).isEmpty() && segments.get(0).endOffset <= position) {
                startSegment();
                deleteBelow(position);
            }
        } catch (IOException e) {
            LOG.warn("Cannot delete delivered requests from {}: {}", folder, Failures.describe(e));
        }
        // If the disk was too full for the keys, it may have room now.
        saveKeysIfDue();
    }

    private void saveKeysIfDue() {
        keysAreDue = keysAreDue && !keys.save();
    }

    /** Looks for segments that someone has deleted. The open one is written again, and the others count as damage. */
    void recoverFromDeletion() {
        try {
            if (writer != null && !writer.isInPlace()) {
                noteDeletion();
                writer.restore();
                closeSegment();
                keysAreDue = true;
            }
            for (Segment segment : segments) {
                if (!segment.isMissing && segment.endOffset > delivered && Files.notExists(segment.file)) {
                    segment.isMissing = true;
                    noteDeletion();
                    if (!segment.isEmpty()) {
                        damaged.reportMissing(segment, 0, segment.firstOffset, segment.endOffset);
                    }
                }
            }
        } catch (IOException e) {
            LOG.warn("Cannot check or restore the spool in {}: {}", folder, Failures.describe(e));
        }
    }

    private void noteDeletion() {
        if (deletionShownUntil.hasPassed()) {
            LOG.error("Files of the spool in {} were deleted while it was in use", folder);
        }
        deletionShownUntil = Deadline.after(DELETION_SHOWN_FOR);
    }

    /** The problems that an operator should know of. Any thread may call this. */
    List<String> problems() {
        String deletion = deletionShownUntil.hasPassed()
                ? null
                : "Files of the spool in " + folder
                        + " were deleted within the last hour. Make sure that nothing cleans"
                        + " that folder. logmill_spool_damaged_total counts what could not be restored.";
        return Stream.concat(Stream.ofNullable(writeFailure), Stream.ofNullable(deletion))
                .toList();
    }

    @Override
    public void close() {
        closeSegment();
    }
}
