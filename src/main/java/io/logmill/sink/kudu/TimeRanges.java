package io.logmill.sink.kudu;

import static java.util.Objects.requireNonNull;

import io.logmill.row.Micros;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.apache.kudu.ColumnSchema;
import org.apache.kudu.Type;
import org.apache.kudu.client.AlterTableOptions;
import org.apache.kudu.client.KuduTable;
import org.apache.kudu.client.PartitionSchema;

/** The time ranges of a table as one writer or one run of upkeep knows them. Others may add and drop ranges at the same time. */
final class TimeRanges {
    static final int MOST_TABLETS = 2_000;
    /** The most tablets for one server that Kudu advises, counting replicas. */
    private static final int MOST_TABLETS_OF_SERVER = 1_000;

    private static final long FIRST_DATE_MICROS = LocalDate.of(1, 1, 1).toEpochDay() * Micros.PER_DAY;

    private final KuduConnection kudu;
    private final KuduTable table;
    private final ColumnSchema column;
    private final Duration every;
    private final NavigableMap<Long, TimeRange> byStart = new TreeMap<>();
    private final int mostRanges;

    private TimeRanges(KuduConnection kudu, KuduTable table, ColumnSchema column, Duration every) throws IOException {
        this.kudu = kudu;
        this.table = table;
        this.column = column;
        this.every = every;
        int tabletsOfRange = table.getPartitionSchema().getHashBucketSchemas().stream()
                .mapToInt(PartitionSchema.HashBucketSchema::getNumBuckets)
                .reduce(1, Math::multiplyExact);
        this.mostRanges = Math.min(
                        MOST_TABLETS,
                        MOST_TABLETS_OF_SERVER
                                * Math.max(table.getNumReplicas(), kudu.countServers())
                                / table.getNumReplicas())
                / tabletsOfRange;
        read();
    }

    /** Empty if the table is not partitioned by ranges of that column alone. */
    static Optional<TimeRanges> of(KuduConnection kudu, KuduTable table, KuduSinkDefinition.Range range)
            throws IOException {
        List<Integer> ids = table.getPartitionSchema().getRangeSchema().getColumnIds();
        ColumnSchema column = ids.size() == 1
                ? table.getSchema().getColumnByIndex(table.getSchema().getColumnIndex(ids.get(0)))
                : null;
        boolean fits = column != null
                && column.getName().equalsIgnoreCase(range.column())
                && Set.of(Type.DATE, Type.UNIXTIME_MICROS).contains(column.getType());
        return fits
                ? Optional.of(new TimeRanges(kudu, table, requireNonNull(column), range.every()))
                : Optional.empty();
    }

    private void read() throws IOException {
        List<TimeRange> ranges =
                kudu.rangesOf(table).stream().map(TimeRange::of).toList();
        byStart.clear();
        ranges.forEach(range -> byStart.put(range.startMicros(), range));
    }

    List<TimeRange> all() {
        return List.copyOf(byStart.values());
    }

    boolean has(TimeRange range) {
        return range.equals(byStart.get(range.startMicros()));
    }

    /** The range that holds a time, or else the one that would be added for it, which is cut to fit between its neighbours. */
    TimeRange rangeFor(long micros) {
        Map.Entry<Long, TimeRange> before = byStart.floorEntry(micros);
        if (before != null && before.getValue().contains(micros)) {
            return before.getValue();
        }
        TimeRange whole = TimeRange.around(micros, every);
        Long nextStart = byStart.higherKey(micros);
        long earliest = before != null
                ? before.getValue().endMicros()
                : column.getType() == Type.DATE ? FIRST_DATE_MICROS : Long.MIN_VALUE;
        return new TimeRange(
                Math.max(whole.startMicros(), earliest),
                nextStart == null ? whole.endMicros() : Math.min(whole.endMicros(), nextStart));
    }

    /**
     * Whether the table is so close to its limit that only ranges for the present may be added. A tenth of the limit is reserved
     * for those.
     */
    boolean isNearlyFull() {
        return isNearlyFullWith(byStart.size());
    }

    boolean isNearlyFullWith(long ranges) {
        return ranges >= mostRanges - mostRanges / 10;
    }

    String describeLimit() {
        return "the Kudu table " + table.getName() + " has " + byStart.size() + " of the " + mostRanges
                + " ranges that its cluster can hold";
    }

    /** Makes sure that a range holds the time, and returns whether this call has added it. */
    boolean cover(long micros) throws IOException {
        TimeRange range = rangeFor(micros);
        if (has(range)) {
            return false;
        }
        if (byStart.size() >= mostRanges) {
            throw new IOException("No range can be added, because " + describeLimit()
                    + ". Set a retention, drop ranges or add tablet servers.");
        }
        AlterTableOptions addition = new AlterTableOptions()
                .addRangePartition(range.lower(table.getSchema(), column), range.upper(table.getSchema(), column));
        // Someone may have added a range that fills only a part of the gap.
        return alter("add", range, addition, () -> has(range) || !range.equals(rangeFor(micros))) || cover(micros);
    }

    /** Drops a range, and returns whether it was this call that dropped it. */
    boolean drop(TimeRange range) throws IOException {
        return alter(
                "drop",
                range,
                new AlterTableOptions()
                        .dropRangePartition(
                                range.lower(table.getSchema(), column), range.upper(table.getSchema(), column)),
                () -> !has(range));
    }

    /** Returns false if the change has failed because someone else was quicker. */
    private boolean alter(String verb, TimeRange range, AlterTableOptions change, BooleanSupplier isOutdated)
            throws IOException {
        try {
            kudu.alter(table, change, "Cannot " + verb + " the range " + range);
            read();
            return true;
        } catch (IOException e) {
            read();
            if (!isOutdated.getAsBoolean()) {
                throw e;
            }
            return false;
        }
    }
}
