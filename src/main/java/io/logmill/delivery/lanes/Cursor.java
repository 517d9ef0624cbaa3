package io.logmill.delivery.lanes;

import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** One sink's position in one stream. The source may ask for commits and stops from any thread, but only the lane moves the position. */
public final class Cursor {
    /** The position while the stream is not claimed. */
    public static final long UNCLAIMED = -1;

    private static final long NEVER = Long.MAX_VALUE;

    private final Lane lane;
    private final SourceStream stream;
    private final ConcurrentNavigableMap<Long, CompletableFuture<Void>> requests = new ConcurrentSkipListMap<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile long position = UNCLAIMED;
    private volatile long committed;
    private volatile long stopAt = NEVER;
    private volatile boolean isStarted;
    private volatile OptionalLong failedAtNanos = OptionalLong.empty();
    private long startIfNew;

    Cursor(Lane lane, SourceStream stream) {
        this.lane = lane;
        this.stream = stream;
    }

    void start(long floor, long newSinkStart) {
        committed = floor;
        startIfNew = newSinkStart;
        isStarted = true;
        lane.add(this);
    }

    /** The offset that the lane reads next, or {@link #UNCLAIMED}. */
    public long position() {
        return position;
    }

    /** Whether the lane takes more of the stream now. */
    public boolean isReading() {
        long next = position;
        return next != UNCLAIMED && next < stopAt;
    }

    /** The offset below which every message is committed and visible in the sink. */
    long committed() {
        return committed;
    }

    /** Whether the lane has yet to claim the stream and learn its start position, and has not failed to. */
    boolean isOpening() {
        return position == UNCLAIMED && !hasFailed() && !ended.isDone();
    }

    /** Asks for a commit at the target. The result completes when the target is committed, or when the cursor ends before that. */
    CompletableFuture<Void> requestCommit(long target) {
        CompletableFuture<Void> answer = new CompletableFuture<>();
        CompletableFuture<Void> earlier = requests.putIfAbsent(target, answer);
        if (earlier != null) {
            return earlier;
        }
        answerRequests();
        if (!answer.isDone()) {
            lane.attendTo(this);
        }
        return answer;
    }

    void stopAt(long target) {
        stopAt = target;
        if (isStarted) {
            lane.attendTo(this);
        } else {
            end();
        }
    }

    CompletableFuture<Void> ended() {
        return ended;
    }

    Lane lane() {
        return lane;
    }

    SourceStream stream() {
        return stream;
    }

    /** The lowest position at which a commit or a stop is wanted, or empty. */
    OptionalLong nextTarget() {
        Long request = requests.ceilingKey(0L);
        long target = request == null ? stopAt : Math.min(request, stopAt);
        return target == NEVER || ended.isDone() ? OptionalLong.empty() : OptionalLong.of(target);
    }

    /** Whether the cursor may end: it has committed up to its stop position, or it was told to stop and its sink has failed. */
    boolean isFinished() {
        return position == UNCLAIMED
                ? stopAt <= committed || (stopAt != NEVER && hasFailed())
                : stopAt <= position && position == committed;
    }

    boolean mayBeClaimed() {
        return !hasFailed() || stream.isOwnedSince(failedAtNanos.getAsLong());
    }

    private boolean hasFailed() {
        return failedAtNanos.isPresent();
    }

    void claimedAt(long stored) {
        committed = Math.max(committed, stored > 0 ? stored : startIfNew);
        position = committed;
        answerRequests();
    }

    void moveTo(long offset) {
        position = offset;
    }

    void markCommitted() {
        committed = position;
        answerRequests();
    }

    void markFailed(long nanos) {
        failedAtNanos = OptionalLong.of(nanos);
        position = UNCLAIMED;
    }

    void end() {
        position = UNCLAIMED;
        ended.complete(null);
        answerRequests();
    }

    private void answerRequests() {
        requests.headMap(ended.isDone() ? NEVER : committed, true).forEach((target, answer) -> {
            requests.remove(target, answer);
            answer.complete(null);
        });
    }
}
