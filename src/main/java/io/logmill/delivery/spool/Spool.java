package io.logmill.delivery.spool;

import io.logmill.delivery.IdempotencyKey;
import io.logmill.delivery.IdempotencyKeys;
import io.logmill.delivery.RefusedException;
import io.logmill.delivery.spool.SpoolWriter.Append;
import io.logmill.pipeline.Deadline;
import io.logmill.row.Message;
import io.logmill.row.Payload;
import io.logmill.storage.LocalFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's acknowledged requests, kept until every sink has committed them. One thread writes: it takes all the
 * requests that are waiting, gives them their offsets, and syncs them together.
 */
public final class Spool implements AutoCloseable {

    private final long maxBytes;
    private final String id;
    private final DamagedBytes damaged;
    private final IdempotencyKeys keys;
    private final List<Segment> segments;
    private final Thread writerThread;
    private final Deque<Append> waiting = new ArrayDeque<>();
    private final Object readers = new Object();
    private final SpoolWriter writer;
    private volatile long end;
    private long released;
    private boolean releaseIsDue;
    private boolean closed;

    /** Told of a request's offset once it is synced, before any reader can see it. It runs on the writing thread. */
    public interface Listener {
        void stored(long previousEnd, long offset);
    }

    /** Opens the spool in a folder, or makes one. {@code onDamage} is run for each stretch that is set aside. */
    public Spool(Path folder, long maxBytes, Runnable onDamage) throws IOException {
        LocalFolder.createDurably(folder);
        this.maxBytes = maxBytes;
        this.damaged = new DamagedBytes(folder, onDamage);
        this.keys = new IdempotencyKeys(folder);
        this.segments = new CopyOnWriteArrayList<>(Segment.list(folder));
        this.id = segments.isEmpty() ? UUID.randomUUID().toString().replace("-", "") : segments.get(0).spoolId;
        for (Segment segment : segments) {
            SegmentRecovery.recover(segment, damaged, keys);
            end = segment.isEmpty() ? end : segment.endOffset;
        }
        this.writer = new SpoolWriter(folder, maxBytes, id, keys, segments, this::end, this::publish);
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
        return Segment.entryBytesOf(segments);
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

    private void publish(long newEnd) {
        synchronized (readers) {
            end = newEnd;
            readers.notifyAll();
        }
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
                writer.deleteBelow(releasable);
                while (!appends.isEmpty()) {
                    writer.writeGroup(appends);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            writer.close();
        }
    }
}
