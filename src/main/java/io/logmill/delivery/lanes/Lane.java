package io.logmill.delivery.lanes;

import io.logmill.concurrent.Deadline;
import io.logmill.concurrent.Job;
import io.logmill.concurrent.Workers;
import io.logmill.delivery.MeteredSink;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Carries all of this instance's streams into one sink, so that they share its files and commits, and no sink waits for
 * another. It has no thread of its own: it takes short turns on the service's threads whenever there is work.
 */
public final class Lane {
    private static final Duration TURN = Duration.ofMillis(50);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(100);
    private static final long STALLED_AFTER_SECONDS = 10;

    private final Pipeline pipeline;
    private final MeteredSink sink;
    private final Job job;
    private final LaneHealth health;
    private final LatestRows latestRows = new LatestRows();
    private final RecentRecords recentRecords = new RecentRecords();
    private final CommitRequests requests = new CommitRequests();
    private final List<Feed> feeds = new CopyOnWriteArrayList<>();
    private final Queue<Feed> detached = new ConcurrentLinkedQueue<>();
    private final Set<Cursor> cursors = ConcurrentHashMap.newKeySet();
    private final Set<Cursor> unclaimed = ConcurrentHashMap.newKeySet();
    private final Map<Object, Unreached> unreached = new ConcurrentHashMap<>();
    private volatile @Nullable LaneWriter writer;
    private volatile boolean isClosed;
    private Deadline retryAt = Deadline.after(Duration.ZERO);

    /** Messages that a source cannot assign to a stream, because this sink does not answer the source. */
    public record Unreached(String problem, long messages) {}

    public Lane(Pipeline pipeline, MeteredSink sink, Workers workers) {
        this.pipeline = pipeline;
        this.sink = sink;
        this.health = new LaneHealth(pipeline.name(), sink);
        this.job = workers.job(this::takeTurn);
    }

    private void takeTurn() {
        health.stepped();
        try {
            for (Feed feed = detached.poll(); feed != null; feed = detached.poll()) {
                feed.close();
            }
            if (isClosed) {
                shutDown();
                return;
            }
            if (!unclaimed.isEmpty()) {
                endFinished();
                claimNew();
            }
            LaneWriter current = writer;
            if (current != null) {
                carry(current);
            }
        } catch (IOException | RuntimeException | Error e) {
            fail(e);
        } finally {
            latestRows.letGoOfBatches();
            health.rested();
        }
    }

    private void claimNew() throws IOException {
        if (!retryAt.hasPassed()) {
            job.wakeBy(retryAt);
            return;
        }
        LaneWriter current = writer;
        // If a stream comes back before its earlier cursor has ended, the new cursor waits for that end.
        Set<String> names = new HashSet<>();
        List<Cursor> ready = unclaimed.stream()
                .filter(cursor -> cursor.mayBeClaimed()
                        && (current == null || !current.has(cursor.stream()))
                        && names.add(cursor.stream().name()))
                .toList();
        if (!ready.isEmpty()) {
            for (Cursor cursor : ready) {
                cursor.stream().prepare(sink.sink());
            }
            if (current == null) {
                writer = new LaneWriter(pipeline, sink, ready, job::wake);
            } else {
                current.claim(ready);
            }
            ready.forEach(unclaimed::remove);
            feeds.forEach(Feed::cursorsChanged);
        }
        if (!unclaimed.isEmpty()) {
            job.wakeWithin(LOOK_AGAIN);
        }
    }

    private void carry(LaneWriter current) throws IOException {
        Deadline turn = Deadline.after(TURN);
        boolean hasMore;
        do {
            hasMore = writeNextBatches(current);
            current.maintain();
        } while (hasMore && !turn.hasPassed() && !current.isCommitDue());
        if (isClosed) {
            return;
        }
        boolean looksAtRequests = requests.nextLook().hasPassed();
        if ((looksAtRequests && requests.isCommitDue()) || current.isCommitDue()) {
            health.stepped();
            current.commit();
            requests.stopWaiting();
            health.recovered();
            feeds.forEach(Feed::cursorsChanged);
        } else if (health.hasFailed() && current.commitBy() == null && lag() == 0) {
            health.recovered();
        }
        if (looksAtRequests) {
            endFinished();
        } else {
            job.wakeBy(requests.nextLook());
        }
        planNextTurn(current, hasMore);
    }

    private boolean writeNextBatches(LaneWriter current) throws IOException {
        boolean hasWritten = false;
        for (Feed feed : feeds) {
            MessageBatch batch = feed.next();
            if (batch != null) {
                current.write(batch, parsed -> {
                    latestRows.add(parsed.rows());
                    recentRecords.add(parsed);
                    health.stepped();
                });
                feed.progressed();
                hasWritten = true;
            }
        }
        return hasWritten;
    }

    private void planNextTurn(LaneWriter current, boolean hasMore) {
        Deadline commitBy = current.commitBy();
        if (hasMore) {
            job.wake();
        } else if (current.hasWorkInFlight() || requests.isWaiting() || health.hasFailed()) {
            job.wakeWithin(LOOK_AGAIN);
        } else if (commitBy != null) {
            job.wakeBy(commitBy);
        }
    }

    private void endFinished() throws IOException {
        List<Cursor> finished = requests.finished();
        List<Cursor> claimed = finished.stream()
                .filter(cursor -> cursor.position() != Cursor.UNCLAIMED)
                .toList();
        LaneWriter current = writer;
        if (current != null && !claimed.isEmpty() && !current.release(claimed)) {
            dropWriter();
        }
        for (Cursor cursor : finished) {
            cursors.remove(cursor);
            unclaimed.remove(cursor);
            cursor.end();
        }
        if (!finished.isEmpty()) {
            feeds.forEach(Feed::cursorsChanged);
        }
    }

    /** Drops the uncommitted work of all streams, because they share files. Each stream is read again from its last commit. */
    private void fail(Throwable cause) {
        long now = System.nanoTime();
        for (Cursor cursor : cursors) {
            cursor.markFailed(now);
            unclaimed.add(cursor);
        }
        dropWriter();
        requests.stopWaiting();
        retryAt = health.failed(cause);
        feeds.forEach(Feed::cursorsChanged);
        job.wake();
    }

    private void dropWriter() {
        LaneWriter current = writer;
        writer = null;
        if (current != null) {
            current.abort();
        }
    }

    private void shutDown() {
        job.close();
        dropWriter();
        feeds.forEach(Feed::close);
        cursors.forEach(Cursor::end);
    }

    public void attach(Feed feed) {
        feeds.add(feed);
        job.wake();
    }

    /** Removes a feed. The lane closes the feed once it has stopped using it. */
    public void detach(Feed feed) {
        feeds.remove(feed);
        detached.add(feed);
        job.wake();
    }

    void add(Cursor cursor) {
        cursors.add(cursor);
        unclaimed.add(cursor);
        job.wake();
    }

    void attendTo(Cursor cursor) {
        requests.add(cursor);
        job.wake();
    }

    /** Tells the lane that a feed has more. */
    public void wake() {
        job.wake();
    }

    public void wakeBy(Deadline time) {
        job.wakeBy(time);
    }

    /** Ends the lane without a commit. If the lane is stuck in a call, the next claim of its streams fences it. */
    public void close() {
        isClosed = true;
        job.wake();
    }

    /** Reports a source's trouble with this sink as a problem of the lane. Passing null clears the report. */
    public void show(Object source, @Nullable Unreached trouble) {
        unreached.compute(source, (same, before) -> trouble);
    }

    /** Whether the lane has a claim, and so takes messages from its feeds. */
    public boolean isWriting() {
        return writer != null;
    }

    /** Whether a call to the store has blocked the lane for so long that nothing should wait for the lane. */
    public boolean isStalled() {
        return health.silentSeconds() >= STALLED_AFTER_SECONDS;
    }

    /** Why the sink cannot be written, or null if it can. */
    public @Nullable String problem() {
        String own = cursors.isEmpty() ? null : health.problem();
        return own != null
                ? own
                : unreached.values().stream()
                        .map(Unreached::problem)
                        .findFirst()
                        .orElse(null);
    }

    /** The number of requests and Kafka messages that are not committed yet. */
    public long lag() {
        return cursors.stream()
                        .mapToLong(cursor -> cursor.stream().lag(cursor.committed()))
                        .sum()
                + unreached.values().stream().mapToLong(Unreached::messages).sum();
    }

    public String name() {
        return sink.name();
    }

    public MeteredSink sink() {
        return sink;
    }

    /** The last few rows that the lane wrote, newest first. */
    public List<List<@Nullable String>> latestRows() {
        return latestRows.texts();
    }

    /** Some records that lately gave rows. */
    public List<Message> recentRecords() {
        return recentRecords.records();
    }

    /** The dead letters that the next commit will publish. */
    public long uncommittedDeadLetters() {
        LaneWriter current = writer;
        return current == null ? 0 : current.uncommittedDeadLetters();
    }
}
