package io.logmill.delivery.spool;

import io.logmill.delivery.Closing;
import io.logmill.delivery.Deadline;
import io.logmill.delivery.Failures;
import io.logmill.delivery.IdempotencyKey;
import io.logmill.delivery.IdempotencyKeys;
import io.logmill.delivery.RefusedException;
import io.logmill.row.Message;
import io.logmill.row.Payload;
import io.logmill.storage.LocalFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pipeline's acknowledged requests, kept until every sink has committed them. One thread writes: it takes all the
 * requests that are waiting, gives them their offsets, and syncs them together.
 */
public final class Spool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Spool.class);
    private static final long MAX_SEGMENT_BYTES = 64L << 20;

    private final Path folder;
    private final long maxBytes;
    private final String id;
    private final DamagedBytes damaged;
    private final IdempotencyKeys keys;
    private final List<Segment> segments;
    private final Thread writerThread;
    private final Deque<Append> waiting = new ArrayDeque<>();
    private final Object readers = new Object();
    private final ByteBuffer writeBuffer = AppendingFile.newBuffer();
    private @Nullable SegmentWriter writer;
    private volatile long end;
    private long released;
    private boolean releaseIsDue;
    private boolean closed;

    /** Told of a request's offset once it is synced, before any reader can see it. It runs on the writing thread. */
    public interface Listener {
        void stored(long previousEnd, long offset);
    }

    private record Append(
            Payload metadata,
            Payload body,
            int checksum,
            @Nullable IdempotencyKey key,
            Listener listener,
            CompletableFuture<Boolean> result) {
        long bytes() {
            return SegmentFormat.entryBytes(metadata, body);
        }
    }

    /** Opens the spool in a folder, or makes one. {@code onDamage} is run for each stretch that is set aside. */
    public Spool(Path folder, long maxBytes, Runnable onDamage) throws IOException {
        LocalFolder.createDurably(folder);
        this.folder = folder;
        this.maxBytes = maxBytes;
        this.damaged = new DamagedBytes(folder, onDamage);
        this.keys = new IdempotencyKeys(folder);
        this.segments = new CopyOnWriteArrayList<>(Segment.list(folder));
        this.id = segments.isEmpty() ? UUID.randomUUID().toString().replace("-", "") : segments.get(0).spoolId;
        for (Segment segment : segments) {
            SegmentRecovery.recover(segment, damaged, keys);
            end = segment.isEmpty() ? end : segment.endOffset;
        }
        this.writerThread = new Thread(this::writeUntilClosed, "spool-" + folder.getFileName());
        writerThread.setDaemon(true);
        writerThread.start();
    }

    /** Whether the spool in a folder, which is not open, has anything left to deliver. */
    public static boolean holdsRequests(Path folder) throws IOException {
        return Segment.list(folder).stream()
                .anyMatch(segment -> segment.file.toFile().length() > SegmentFormat.FILE_HEADER_BYTES);
    }

    public String stream() {
        return "spool-" + id;
    }

    /** The offset after the last request that readers can see; 0 if there has been none since the spool emptied. */
    public long end() {
        return end;
    }

    public long sizeInBytes() {
        return segments.stream().mapToLong(Segment::entryBytes).sum();
    }

    public boolean isHalfFull() {
        return sizeInBytes() > maxBytes / 2;
    }

    /** How many requests lie at or after the position. */
    public long countFrom(long position) {
        return segments.stream()
                .mapToLong(segment -> Math.max(0, segment.endOffset - Math.max(position, segment.firstOffset)))
                .sum();
    }

    public IdempotencyKeys keys() {
        return keys;
    }

    /** Stores a message, and returns once it is synced; false if the key shows that it was stored before. */
    public boolean append(Message message, @Nullable IdempotencyKey key, Listener listener) throws IOException {
        Payload metadata = Payload.of(EntryMetadata.encode(message, key));
        int checksum = SegmentFormat.checksum(metadata, message.payload());
        Append append = new Append(metadata, message.payload(), checksum, key, listener, new CompletableFuture<>());
        if (append.bytes() > maxBytes) {
            throw new RefusedException(
                    RefusedException.Kind.TOO_LARGE,
                    "The batch is larger than the whole spool (" + maxBytes
                            + " bytes). Send smaller batches, or raise logmill.limits.spool-size.");
        }
        synchronized (this) {
            if (closed) {
                throw RefusedException.unavailable("The pipeline is shutting down.");
            }
            waiting.add(append);
            notifyAll();
        }
        try {
            // Not interruptible: the caller must learn whether the request was stored.
            return append.result().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        }
    }

    /** Lets the spool delete what lies below the position. */
    public synchronized void release(long position) {
        if (position > released) {
            released = position;
            releaseIsDue = true;
            notifyAll();
        }
    }

    /** The offset below which every sink had everything. */
    public synchronized long released() {
        return released;
    }

    /** Waits for a request at or after the position; false if none came in time. */
    boolean awaitRequest(long position, Duration patience) throws InterruptedException {
        Deadline deadline = Deadline.after(patience);
        synchronized (readers) {
            while (end <= position && !deadline.hasPassed()) {
                deadline.waitOn(readers);
            }
        }
        return end > position;
    }

    SpoolReader newReader() {
        return new SpoolReader(stream(), segments, damaged);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        Deadline.after(Duration.ofSeconds(10)).await(() -> !writerThread.isAlive());
    }

    private void writeUntilClosed() {
        try {
            boolean last = false;
            while (!last) {
                Deque<Append> appends;
                long releasable;
                synchronized (this) {
                    while (waiting.isEmpty() && !releaseIsDue && !closed) {
                        wait();
                    }
                    appends = new ArrayDeque<>(waiting);
                    waiting.clear();
                    releasable = released;
                    releaseIsDue = false;
                    last = closed;
                }
                deleteBelow(releasable);
                while (!appends.isEmpty()) {
                    writeGroup(appends);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            Closing.quietly(writer);
        }
    }

    /** Takes as many appends as the current segment holds, and stores them with one sync. */
    private void writeGroup(Deque<Append> appends) {
        List<Append> group = new ArrayList<>();
        try {
            long segmentBytes = Math.min(MAX_SEGMENT_BYTES, maxBytes / 8 + SegmentFormat.FILE_HEADER_BYTES + 1);
            SegmentWriter current = writer == null || writer.isFull(segmentBytes) ? startSegment() : writer;
            long firstOffset = current.nextOffset();
            long room = maxBytes - sizeInBytes();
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
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            group.addAll(appends);
            appends.clear();
            refuse(group, e);
        }
    }

    /** A retry that overtakes its first attempt waits for the next group, when the first's fate is known. */
    private static boolean hasKeyOf(List<Append> group, Append append) {
        IdempotencyKey key = append.key();
        return key != null
                && group.stream()
                        .map(Append::key)
                        .anyMatch(other -> other != null && other.name().equals(key.name()));
    }

    /** Answers a request that is not to be written, and returns false then. */
    private boolean admit(Append append, long room) {
        try {
            if (keys.isRepeat(append.key())) {
                append.result().complete(false);
            } else if (append.bytes() > room) {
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
            group.get(i).listener().stored(i == 0 ? end : firstOffset + i, firstOffset + i);
        }
        current.publish();
        synchronized (readers) {
            end = current.nextOffset();
            readers.notifyAll();
        }
        for (Append append : group) {
            Optional.ofNullable(append.key()).ifPresent(keys::remember);
            append.result().complete(true);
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
            Closing.quietly(writer);
            writer = null;
        }
        IOException refusal = RefusedException.unavailable("The spool cannot be written: " + Failures.describe(cause));
        group.forEach(append -> append.result().completeExceptionally(refusal));
    }

    private SegmentWriter startSegment() throws IOException {
        long firstOffset;
        if (writer != null) {
            firstOffset = writer.nextOffset();
        } else {
            firstOffset = segments.isEmpty() ? 0 : segments.get(segments.size() - 1).firstOffset + Segment.MAX_ENTRIES;
        }
        Segment segment = new Segment(folder, id, firstOffset);
        SegmentWriter next = new SegmentWriter(segment, writeBuffer);
        segments.add(segment);
        Closing.quietly(writer);
        writer = next;
        return next;
    }

    /** The newest file always stays, empty if need be, because its name carries the spool's id and offsets. */
    private void deleteBelow(long position) {
        if (segments.stream().anyMatch(segment -> !segment.isEmpty() && segment.endOffset <= position)) {
            keys.save();
        }
        try {
            // Older files go first: on a full disk they make the room for a new one.
            while (segments.size() > 1 && (segments.get(0).isEmpty() || segments.get(0).endOffset <= position)) {
                Files.deleteIfExists(segments.get(0).file);
                segments.remove(0);
            }
            if (segments.size() == 1 && !segments.get(0).isEmpty() && segments.get(0).endOffset <= position) {
                startSegment();
                deleteBelow(position);
            }
        } catch (IOException e) {
            LOG.warn("Cannot delete delivered requests from {}: {}", folder, Failures.describe(e));
        }
    }
}
