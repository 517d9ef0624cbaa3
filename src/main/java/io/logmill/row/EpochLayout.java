package io.logmill.row;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A count of units since 1970, with an optional fraction. */
final class EpochLayout extends TimeLayout {
    /** The start of the year 10000. A later time must be a count in a finer unit, so its text is left to the next layout. */
    private static final long END_IN_MICROS = 253_402_300_800L * Micros.PER_SECOND;

    private final String name;
    private final int microDigits;

    /** The unit is ten to the power {@code microDigits} microseconds. */
    EpochLayout(String name, int microDigits) {
        this.name = name;
        this.microDigits = microDigits;
    }

    @Override
    boolean read(byte[] text, int start, int end, ZoneId columnZone, WrittenTime time) {
        boolean negative = text[start] == '-';
        int first = negative || text[start] == '+' ? start + 1 : start;
        int point = Bytes.indexOf(text, first, end, (byte) '.');
        if (first == end || point == first || point == end - 1) {
            return false;
        }
        int wanted = (point < 0 ? end : point) - first + microDigits;
        long micros = 0;
        boolean hasRest = false;
        for (int at = first; at < end || wanted > 0; at++) {
            int digit = at < end ? text[at] - '0' : 0;
            if (at == point) {
                continue;
            } else if (digit < 0 || digit > 9) {
                return false;
            } else if (wanted-- > 0) {
                micros = micros * 10 + digit;
            } else {
                hasRest |= digit > 0;
            }
            if (micros >= END_IN_MICROS) {
                return false;
            }
        }
        Instant instant = Micros.toInstant(negative ? -micros - (hasRest ? 1 : 0) : micros);
        ZoneOffset offset = columnZone instanceof ZoneOffset fixed
                ? fixed
                : columnZone.getRules().getOffset(instant);
        time.set(LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), offset), offset);
        return true;
    }

    @Override
    public String toString() {
        return name;
    }
}
