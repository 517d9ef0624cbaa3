package io.logmill.sink.kudu;

import io.logmill.delivery.upkeep.Retention;
import io.logmill.delivery.upkeep.Upkeep;
import io.logmill.delivery.upkeep.UpkeepAction;
import io.logmill.delivery.upkeep.UpkeepRun;
import io.logmill.row.Micros;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kudu.client.KuduTable;
import org.jspecify.annotations.Nullable;

/** The upkeep of a Kudu sink with {@code create.range}: it drops the expired ranges, and adds the present one and the next. */
record RangeUpkeep(
        KuduSinkDefinition sink,
        KuduSinkDefinition.Range range,
        Finder finder,
        @Nullable Retention retention,
        Clock clock)
        implements Upkeep {
    interface Finder {
        KuduConnection connection() throws IOException;
    }

    @Override
    public Duration shortestWait() {
        return sink.limits().retentionOr(range.every());
    }

    @Override
    public void run(UpkeepRun run) throws IOException {
        KuduConnection kudu = finder.connection();
        Optional<KuduTable> table = kudu.find();
        if (table.isEmpty()) {
            return;
        }
        TimeRanges ranges = TimeRanges.of(kudu, table.get(), range)
                .orElseThrow(
                        () -> new IOException(
                                "The Kudu table " + sink.table() + " has no ranges on " + range.column()
                                        + ", so nothing expires. Kudu cannot partition a table anew, so name a new table, or remove 'range'."));
        if (retention != null) {
            OptionalLong cutoff = retention.cutoffFor(run);
            if (cutoff.isEmpty()) {
                return;
            }
            for (TimeRange old : ranges.all()) {
                run.checkGoesOn();
                if (old.endMicros() <= cutoff.getAsLong() && (run.isDryRun() || ranges.drop(old))) {
                    run.note(UpkeepAction.DROP_RANGES, old.toString(), 1);
                }
            }
        }
        long now = Micros.of(clock.instant());
        for (long micros : List.of(now, ranges.rangeFor(now).endMicros())) {
            TimeRange wanted = ranges.rangeFor(micros);
            if (micros != Long.MAX_VALUE && !ranges.has(wanted) && (run.isDryRun() || ranges.cover(micros))) {
                run.note(UpkeepAction.ADD_RANGES, wanted.toString(), 1);
            }
        }
        long needed = range.countFor(sink.limits().retention());
        if (ranges.isNearlyFullWith(needed)) {
            run.fail("The retention will need " + needed + " ranges, and " + ranges.describeLimit()
                    + ". Use a longer 'every' or a shorter retention, or add tablet servers.");
        } else if (ranges.isNearlyFull()) {
            run.fail("Rows that are late or early may get no range, because " + ranges.describeLimit()
                    + ". Shorten the retention, drop ranges or add tablet servers.");
        }
    }

    /** Estimates when the table was last in use from its newest range, because ranges are added as time goes on. */
    Optional<Instant> findLastUse() throws IOException {
        KuduConnection kudu = finder.connection();
        Optional<KuduTable> table = kudu.find();
        Optional<TimeRanges> ranges = table.isEmpty() ? Optional.empty() : TimeRanges.of(kudu, table.get(), range);
        return ranges.stream()
                .flatMap(found -> found.all().stream())
                .map(TimeRange::endMicros)
                .filter(end -> end != Long.MAX_VALUE)
                .max(Comparator.naturalOrder())
                .map(Micros::toInstant);
    }
}
