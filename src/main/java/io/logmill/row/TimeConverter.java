package io.logmill.row;

import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads dates and timestamps. Neighbouring log lines mostly share their time, so it remembers the last one. */
final class TimeConverter implements ValueConverter {
    private static final int MAX_LENGTH = 128;

    private final TimeFormat format;
    private final byte[] lastText = new byte[MAX_LENGTH];
    private int lastLength = -1;
    private long lastValue;

    TimeConverter(TimeFormat format) {
        this.format = format;
    }

    @Override
    public @Nullable String append(byte[] text, int start, int end, ColumnVector target) {
        int length = end - start;
        if (length != lastLength || !Arrays.equals(text, start, end, lastText, 0, length)) {
            ZonedDateTime time = length <= MAX_LENGTH ? parse(text, start, end) : null;
            if (time == null) {
                return "is not a " + target.type() + " of the years 1 to 9999 in the format "
                        + format.layouts().stream().map(Object::toString).collect(Collectors.joining(" or "));
            }
            boolean isDate = target.type().kind() == DataType.Kind.DATE;
            lastValue = isDate ? time.toLocalDate().toEpochDay() : Micros.of(time.toInstant());
            lastLength = length;
            System.arraycopy(text, start, lastText, 0, length);
        }
        target.appendLong(lastValue);
        return null;
    }

    private @Nullable ZonedDateTime parse(byte[] text, int start, int end) {
        for (TimeLayout layout : format.layouts()) {
            ZonedDateTime time = layout.parse(text, start, end, format.zone());
            if (time != null && time.getYear() >= 1 && time.getYear() <= 9999) {
                return time;
            }
        }
        return null;
    }
}
