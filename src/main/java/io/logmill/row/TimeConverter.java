package io.logmill.row;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads dates and timestamps. Neighbouring log lines mostly share their time, so it remembers the last one. */
final class TimeConverter implements ValueConverter {
    private static final int MAX_LENGTH = 128;

    /** How far a time without a year may lie after its receive time. The margin allows for wrong clocks and zones. */
    private static final int DAYS_AHEAD = 31;

    private final TimeFormat format;
    private final LongSupplier receivedMicros;
    private final WrittenTime time = new WrittenTime();
    private final byte[] lastText = new byte[MAX_LENGTH];
    private int lastLength = -1;
    private long lastValue;
    private boolean lastLackedYear;
    private long received;
    private @Nullable LocalDate latestDay;

    TimeConverter(TimeFormat format, LongSupplier receivedMicros) {
        this.format = format;
        this.receivedMicros = receivedMicros;
    }

    @Override
    public @Nullable String append(byte[] text, int start, int end, ColumnVector target) {
        int length = end - start;
        if (length != lastLength
                || !Bytes.areEqual(text, start, lastText, 0, length)
                || (lastLackedYear && received != receivedMicros.getAsLong())) {
            lastLength = -1;
            time.hint = "";
            if (length > MAX_LENGTH || !read(text, start, end)) {
                return "is not a " + target.type() + " of the years 1 to 9999 in the format "
                        + format.layouts().stream().map(Object::toString).collect(Collectors.joining(" or "))
                        + time.hint;
            }
            long day = LocalDate.of(time.year, time.month, time.day).toEpochDay();
            lastValue =
                    target.type().kind() == DataType.Kind.DATE ? day : toUtc(day * Micros.PER_DAY + time.microOfDay);
            lastLength = length;
            System.arraycopy(text, start, lastText, 0, length);
        }
        target.appendLong(lastValue);
        return null;
    }

    private boolean read(byte[] text, int start, int end) {
        for (TimeLayout layout : format.layouts()) {
            if (layout.read(text, start, end, format.zone(), time)) {
                lastLackedYear = time.year == WrittenTime.NO_YEAR;
                if (lastLackedYear) {
                    time.year = inferYear();
                }
                if (time.isRealDate()) {
                    return true;
                }
                time.hint = time.year >= 1 && time.year <= 9999 ? WrittenTime.NO_SUCH_DAY : "";
            }
        }
        return false;
    }

    private int inferYear() {
        if (latestDay == null || received != receivedMicros.getAsLong()) {
            received = receivedMicros.getAsLong();
            latestDay = LocalDate.ofInstant(Micros.toInstant(received), format.zone())
                    .plusDays(DAYS_AHEAD);
        }
        boolean isLater = time.month * 100 + time.day > latestDay.getMonthValue() * 100 + latestDay.getDayOfMonth();
        return latestDay.getYear() - (isLater ? 1 : 0);
    }

    private long toUtc(long localMicros) {
        ZoneId zone = time.zone == null ? format.zone() : time.zone;
        ZoneOffset offset = zone instanceof ZoneOffset fixed ? fixed : offsetIn(zone.getRules(), localMicros);
        return localMicros - offset.getTotalSeconds() * Micros.PER_SECOND;
    }

    /**
     * Returns the offset of a local time. A time that the start of summer time skips gets the old offset, because its clock had
     * not yet been put forward.
     */
    private ZoneOffset offsetIn(ZoneRules rules, long localMicros) {
        LocalDateTime local =
                LocalDateTime.ofEpochSecond(Math.floorDiv(localMicros, Micros.PER_SECOND), 0, ZoneOffset.UTC);
        ZoneOffsetTransition change = format.overlap() == TimeFormat.Overlap.LATER ? rules.getTransition(local) : null;
        return change != null && change.isOverlap() ? change.getOffsetAfter() : rules.getOffset(local);
    }
}
