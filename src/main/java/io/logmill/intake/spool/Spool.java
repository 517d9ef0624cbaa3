package io.logmill.intake.spool;

import io.logmill.concurrent.Deadline;
import io.logmill.concurrent.Job;
import io.logmill.concurrent.Workers;
import io.logmill.delivery.Failures;
import io.logmill.intake.IdempotencyKey;
import io.logmill.intake.IdempotencyKeys;
import io.logmill.intake.RefusedException;
import io.logmill.intake.spool.SpoolWriter.Append;
import io.logmill.row.Message;
import io.logmill.row.Payload;
import io.logmill.storage.LocalFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pipeline's acknowledged requests, kept until every sink has committed them. One job writes: it takes all the
 * requests that are waiting, gives them their offsets, and syncs them together.
 */
public final class Spool implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Spool.class);
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

    private final long maxBytes;
    private final String id;
    private final DamagedBytes damaged;
    private final IdempotencyKeys keys;
    private final Holds holds = new Holds();
    private final AtomicLong countedBelow = new AtomicLong();
    private final AtomicLong unsyncedBytes = new AtomicLong();
    private final List<Segment> segments;
    private final Job writing;
    private final Consumer<Throwable> onBreakdown;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final Deque<Append> waiting = new ArrayDeque<>();

    private final SpoolWriter writer;
    private volatile long end;
    private long released;
    private Deadline nextCheck = Deadline.after(CHECK_INTERVAL);
    private boolean closed;
    private volatile @Nullable String breakdown;

    /** Receives a request's offset once the request is synced, before any reader can see it. It runs on the writing thread. */
    public interface Listener {
        void stored(long previousEnd, long offset);
    }

    /**
     * Opens the spool in a folder, or makes one.
     *
     * @param onDamage runs for each damaged range that cannot be delivered
     * @param onBreakdown is told if the writer dies, after which every request is refused
     */
    public Spool(Path folder, long maxBytes, Workers workers, Runnable onDamage, Consumer<Throwable> onBreakdown)
            throws IOException {
        LocalFolder.createDurably(folder);
        this.maxBytes = maxBytes;
        this.damaged = new DamagedBytes(folder, onDamage);
        this.keys = new IdempotencyKeys(folder);
        this.segments = new CopyOnWriteArrayList<>(SegmentRecovery.recover(folder, damaged, keys, holds));
        this.id = segments.isEmpty() ? UUID.randomUUID().toString().replace("-", "") : segments.get(0).spoolId;
        for (Segment segment : segments) {
            end = segment.isEmpty() ? end : segment.endOffset;
        }
        this.writer = new SpoolWriter(folder, maxBytes, id, keys, segments, damaged, this::end, newEnd -> end = newEnd);
        this.onBreakdown = onBreakdown;
        this.writing = workers.job(this::write);
        writing.wake();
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

    public List<String> problems() {
        return Stream.concat(Stream.ofNullable(breakdown), writer.problems().stream())
                .toList();
    }

    public IdempotencyKeys keys() {
        return keys;
    }

    Holds holds() {
        return holds;
    }

    /** The memory taken by the lines that wait for the rest of their record. */
    public long heldBytes() {
        return holds.bytes();
    }

    /** True for the first sink that reads the request at this offset since the process started. */
    boolean isFirstToRead(long offset) {
        return countedBelow.getAndAccumulate(offset + 1, Math::max) <= offset;
    }

    /** Stores a message, and returns once it is synced. Returns false if the idempotency key shows that the message was stored before. */
    public boolean append(Message message, @Nullable IdempotencyKey key, Listener listener) throws IOException {
        return append(message, key, null, false, listener);
    }

    /**
     * Stores a message, and replaces a sender's hold in the same write.
     *
     * @param mayOverfill whether the spool may exceed its limit. That is for lines that are already in the spool, for which
     *     waiting for room might never end
     */
    boolean append(
            Message message, @Nullable IdempotencyKey key, @Nullable Hold hold, boolean mayOverfill, Listener listener)
            throws IOException {
        Payload plainMetadata = Payload.of(EntryMetadata.encode(message, key, hold, false));
        if (SegmentFormat.entryBytes(plainMetadata, message.payload()) > maxBytes && !mayOverfill) {
            throw new RefusedException(
                    RefusedException.Kind.TOO_LARGE,
                    "The batch is larger than the whole spool (" + maxBytes
                            + " bytes). Send smaller batches, or raise logmill.limits.spool-size.");
        }
        // A request that must wait for the disk anyway uses the time to give the disk less to write.
        Payload compressed =
                unsyncedBytes.get() > message.payload().size() / 2 ? BodyCompression.compress(message.payload()) : null;
        Payload metadata =
                compressed == null ? plainMetadata : Payload.of(EntryMetadata.encode(message, key, hold, true));
        Payload body = Objects.requireNonNullElse(compressed, message.payload());
        int checksum = SegmentFormat.checksum(metadata, body);
        Listener holding = (previousEnd, offset) -> {
            if (hold != null) {
                holds.replace(hold, offset);
            }
            listener.stored(previousEnd, offset);
        };
        Append append = new Append(metadata, body, checksum, key, mayOverfill, holding, new CompletableFuture<>());
        synchronized (this) {
            if (closed) {
                throw RefusedException.unavailable(
                        Objects.requireNonNullElse(breakdown, "The pipeline is shutting down."));
            }
            waiting.add(append);
        }
        unsyncedBytes.addAndGet(append.bytes());
        writing.wake();
        try {
            // Not interruptible: the caller must learn whether the request was stored.
            return append.result().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } finally {
            unsyncedBytes.addAndGet(-append.bytes());
        }
    }

    /** Lets the spool delete what lies below the position. */
    public synchronized void release(long position) {
        if (position > released) {
            released = position;
            writing.wake();
        }
    }

    /** The offset below which every sink has committed everything, so that the spool may delete it. */
    public synchronized long released() {
        return released;
    }

    SpoolReader newReader() {
        return new SpoolReader(stream(), segments, damaged);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        writing.wake();
        Deadline.after(Duration.ofSeconds(10)).await(ended);
    }

    private void write() {
        List<Append> taken = new ArrayList<>();
        try {
            long releasable;
            boolean isLast;
            synchronized (this) {
                taken.addAll(waiting);
                waiting.clear();
                releasable = released;
                isLast = closed;
            }
            writer.deleteBelow(Math.min(releasable, holds.oldestOffset()));
            if (nextCheck.hasPassed()) {
                writer.recoverFromDeletion();
                nextCheck = Deadline.after(CHECK_INTERVAL);
            }
            for (Deque<Append> appends = new ArrayDeque<>(taken); !appends.isEmpty(); ) {
                writer.writeGroup(appends);
            }
            if (isLast) {
                stopWriting();
            } else if (sizeInBytes() > 0) {
                // An empty spool has nothing to lose, and is checked with its next request.
                writing.wakeBy(nextCheck);
            }
        } catch (RuntimeException | Error e) {
            try {
                refuseFromNowOn(taken, e);
            } finally {
                onBreakdown.accept(e);
                stopWriting();
            }
        }
    }

    private void stopWriting() {
        writing.close();
        try {
            writer.close();
        } finally {
            ended.complete(null);
        }
    }

    /** Refuses all further requests. After the writer has died its state is unknown, and only the recovery at a restart can work it out. */
    private synchronized void refuseFromNowOn(List<Append> taken, Throwable cause) {
        closed = true;
        String reason = "The spool has stopped, and needs a restart of the service: " + Failures.describe(cause);
        breakdown = reason;
        Stream.concat(taken.stream(), waiting.stream())
                .forEach(append -> append.result().completeExceptionally(RefusedException.unavailable(reason)));
        LOG.error("{}", reason, cause);
    }
}
