package io.logmill.delivery.lanes;

import io.logmill.concurrent.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a lane commits in answer to a flush or a stop. A flush of many streams should cause only one commit, so streams
 * that have reached their targets wait a little for the others.
 */
final class CommitRequests {
    private static final Duration PATIENCE_WITHOUT_PROGRESS = Duration.ofSeconds(1);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    /** Spaces the checks out, because checking thousands of cursors after each batch would take longer than writing the batch. */
    private static final Duration BETWEEN_LOOKS_PER_CURSOR = Duration.ofNanos(25_000);

    private final Set<Cursor> asked = ConcurrentHashMap.newKeySet();
    private @Nullable Deadline waitUntil;
    private Deadline progressDue = Deadline.after(Duration.ZERO);
    private Deadline nextLook = Deadline.after(Duration.ZERO);
    private long lastDistance;

    /** Registers a cursor that has been given a target. Any thread may call this. */
    void add(Cursor cursor) {
        asked.add(cursor);
    }

    /** The cursors that were told to stop and may now end. */
    List<Cursor> finished() {
        return asked.stream()
                .filter(cursor -> cursor.isFinished() && !cursor.ended().isDone())
                .toList();
    }

    /** When it is worth asking {@link #isCommitDue} and {@link #finished} again. */
    Deadline nextLook() {
        return nextLook;
    }

    boolean isCommitDue() {
        nextLook = Deadline.after(BETWEEN_LOOKS_PER_CURSOR.multipliedBy(asked.size()));
        boolean isReached = false;
        long distance = 0;
        for (Cursor cursor : asked) {
            OptionalLong target = cursor.nextTarget();
            if (target.isEmpty()) {
                drop(cursor);
            } else if (cursor.position() != Cursor.UNCLAIMED) {
                isReached |= cursor.position() >= target.getAsLong() && cursor.position() > cursor.committed();
                distance += Math.max(0, target.getAsLong() - cursor.position());
            }
        }
        if (!isReached || distance == 0) {
            waitUntil = null;
            return isReached;
        }
        if (waitUntil == null || distance != lastDistance) {
            progressDue = Deadline.after(PATIENCE_WITHOUT_PROGRESS);
            lastDistance = distance;
        }
        waitUntil = waitUntil == null ? Deadline.after(LONGEST_WAIT) : waitUntil;
        return waitUntil.hasPassed() || progressDue.hasPassed();
    }

    /** Removes a cursor, and puts it back if another thread has just given it a new target. */
    private void drop(Cursor cursor) {
        asked.remove(cursor);
        if (cursor.nextTarget().isPresent()) {
            asked.add(cursor);
        }
    }

    /** Whether a commit will become due by time alone. */
    boolean isWaiting() {
        return waitUntil != null;
    }

    void stopWaiting() {
        waitUntil = null;
    }
}
