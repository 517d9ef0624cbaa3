package io.logmill.sink.kudu;

import io.logmill.delivery.upkeep.FutureLimit;
import io.logmill.delivery.upkeep.Retention;
import io.logmill.delivery.upkeep.RowTime;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.row.DeadLetter;
import io.logmill.row.Micros;
import io.logmill.row.RowBatch;
import java.io.IOException;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** Makes sure that every row that a writer sends has a range partition, and identifies the rows that must not be sent. */
record RangeKeeper(
        TimeRanges ranges,
        RowTime time,
        FutureLimit future,
        @Nullable Retention retention,
        Clock clock) {
    /**
     * Returns a dead letter if the row cannot get a range, or else null. A row without a time is refused elsewhere, for its
     * missing key.
     */
    @Nullable
    DeadLetter findRefusal(ParsedBatch batch, int row, long cutoffMicros) {
        if (future.isBeyond(batch.rows(), row)) {
            return future.refuse(batch, row);
        }
        if (!ranges.isNearlyFull() || !time.isKnown(batch.rows(), row)) {
            return null;
        }
        TimeRange range = ranges.rangeFor(time.micros(batch.rows(), row));
        boolean isRefused =
                !ranges.has(range) && range.endMicros() > cutoffMicros && !range.contains(Micros.of(clock.instant()));
        return isRefused ? time.refuse(batch, row, "needs a new range, and " + ranges.describeLimit()) : null;
    }

    /** A range that ends at this time or sooner has expired. */
    long cutoffMicros() throws IOException {
        return retention == null ? Long.MIN_VALUE : retention.cutoffMicros();
    }

    /** Adds the row's range if it is missing. It returns false instead if that range has expired. */
    boolean admit(RowBatch rows, int row, long cutoffMicros) throws IOException {
        long micros = time.micros(rows, row);
        TimeRange range = ranges.rangeFor(micros);
        if (range.endMicros() <= cutoffMicros) {
            return false;
        }
        if (!ranges.has(range)) {
            ranges.cover(micros);
        }
        return true;
    }
}
