package io.logmill.delivery.lanes;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** One stream's cursors in all of a pipeline's sinks. */
public final class Cursors {
    private final List<Cursor> cursors;

    public Cursors(List<Lane> lanes, SourceStream stream) {
        this.cursors = lanes.stream().map(lane -> new Cursor(lane, stream)).toList();
    }

    /** Starts each sink at its stored position, or at {@code startIfNew} if it has none, but never below {@code floor}. */
    public void start(long floor, long startIfNew) {
        cursors.forEach(cursor -> cursor.start(floor, startIfNew));
    }

    public Cursor in(Lane lane) {
        for (Cursor cursor : cursors) {
            if (cursor.lane().equals(lane)) {
                return cursor;
            }
        }
        throw new IllegalArgumentException("The lane belongs to another pipeline");
    }

    /** The offset below which every sink has everything. */
    public long committed() {
        long lowest = Long.MAX_VALUE;
        for (Cursor cursor : cursors) {
            lowest = Math.min(lowest, cursor.committed());
        }
        return lowest;
    }

    /** The lowest offset that any sink reads next, or {@code Long.MAX_VALUE} if no sink is reading. Stalled sinks do not count. */
    public long lowestPosition() {
        long lowest = Long.MAX_VALUE;
        for (Cursor cursor : cursors) {
            long position = cursor.position();
            lowest = position == Cursor.UNCLAIMED || cursor.lane().isStalled() ? lowest : Math.min(lowest, position);
        }
        return lowest;
    }

    /** The highest offset that a sink reads next, or {@link Cursor#UNCLAIMED}. */
    public long highestPosition() {
        long highest = Cursor.UNCLAIMED;
        for (Cursor cursor : cursors) {
            highest = Math.max(highest, cursor.position());
        }
        return highest;
    }

    /** Whether any sink has yet to learn its start position. */
    public boolean isOpening() {
        return cursors.stream().anyMatch(Cursor::isOpening);
    }

    /** Makes each sink commit once it has reached the position. The result completes when all have, or have ended. */
    public CompletableFuture<Void> requestCommit(long position) {
        return allOf(cursor -> cursor.requestCommit(position));
    }

    /** Makes each sink commit and release the stream at the position. With 0, each stops wherever it is. A failing sink ends at once. */
    public void stopAt(long position) {
        cursors.forEach(cursor -> cursor.stopAt(position));
    }

    public CompletableFuture<Void> ended() {
        return allOf(Cursor::ended);
    }

    /** Like {@link #ended}, but does not wait for sinks that are hanging in a call. The stream's next claim fences those sinks. */
    public CompletableFuture<Void> endedUnlessStalled() {
        return allOf(cursor -> cursor.lane().isStalled() ? CompletableFuture.completedFuture(null) : cursor.ended());
    }

    private CompletableFuture<Void> allOf(Function<Cursor, CompletableFuture<Void>> part) {
        return CompletableFuture.allOf(cursors.stream().map(part).toArray(CompletableFuture<?>[]::new));
    }
}
