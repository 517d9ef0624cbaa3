package io.logmill.sink.kudu;

import io.logmill.row.Micros;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDate;
import org.apache.kudu.ColumnSchema;
import org.apache.kudu.Type;
import org.apache.kudu.client.PartialRow;
import org.apache.kudu.client.Partition;

/** A span of time that includes its start and excludes its end. The least and greatest {@code long} stand for no bound. */
record TimeRange(long startMicros, long endMicros) {
    static TimeRange around(long micros, Duration every) {
        long length = every.toSeconds() * Micros.PER_SECOND;
        long start = Math.floorDiv(micros, length) * length;
        return new TimeRange(start, start + length);
    }

    static TimeRange of(Partition partition) {
        return new TimeRange(
                decode(partition.getRangeKeyStart(), Long.MIN_VALUE),
                decode(partition.getRangeKeyEnd(), Long.MAX_VALUE));
    }

    /** Decodes a range's bound. A key is big-endian with its sign bit flipped, and has four bytes for a date or eight for a timestamp. */
    private static long decode(byte[] key, long unbounded) {
        return switch (key.length) {
            case 0 -> unbounded;
            case Integer.BYTES -> (ByteBuffer.wrap(key).getInt() ^ Integer.MIN_VALUE) * Micros.PER_DAY;
            default -> ByteBuffer.wrap(key).getLong() ^ Long.MIN_VALUE;
        };
    }

    boolean contains(long micros) {
        return startMicros <= micros && micros < endMicros;
    }

    PartialRow lower(org.apache.kudu.Schema table, ColumnSchema column) {
        return bound(startMicros, table, column);
    }

    PartialRow upper(org.apache.kudu.Schema table, ColumnSchema column) {
        return bound(endMicros, table, column);
    }

    private static PartialRow bound(long micros, org.apache.kudu.Schema table, ColumnSchema column) {
        PartialRow row = table.newPartialRow();
        if (micros == Long.MIN_VALUE) {
            return row;
        }
        if (column.getType() == Type.DATE) {
            row.addDate(
                    column.getName(),
                    java.sql.Date.valueOf(LocalDate.ofEpochDay(Math.floorDiv(micros, Micros.PER_DAY))));
        } else {
            row.addLong(column.getName(), micros);
        }
        return row;
    }

    @Override
    public String toString() {
        return (startMicros == Long.MIN_VALUE ? "all" : "from " + Micros.toInstant(startMicros)) + " up to "
                + Micros.toInstant(endMicros);
    }
}
