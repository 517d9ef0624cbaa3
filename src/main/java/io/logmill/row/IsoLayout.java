package io.logmill.row;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** ISO 8601 and RFC 3339: a date, then optionally "T" or a space, a time with any fraction, and an offset. */
final class IsoLayout implements TimeLayout {
    private static final int DATE_LENGTH = "2025-05-06".length();

    @Override
    public @Nullable ZonedDateTime parse(byte[] text, int start, int end, ZoneId zone) {
        if (end - start < DATE_LENGTH || text[start + 4] != '-' || text[start + 7] != '-') {
            return null;
        }
        try {
            LocalDate date = LocalDate.of(
                    digits(text, start, 4, end), digits(text, start + 5, 2, end), digits(text, start + 8, 2, end));
            int at = start + DATE_LENGTH;
            if (at == end) {
                return date.atStartOfDay(zone);
            }
            boolean separated = text[at] == 'T' || text[at] == 't' || text[at] == ' ';
            return separated ? parseTime(date, text, at + 1, end, zone) : null;
        } catch (DateTimeException impossible) {
            return null;
        }
    }

    private static @Nullable ZonedDateTime parseTime(LocalDate date, byte[] text, int start, int end, ZoneId zone) {
        int hour = digits(text, start, 2, end);
        int minute = digits(text, start + 3, 2, end);
        if (text[start + 2] != ':') {
            return null;
        }
        int second = 0;
        int nanos = 0;
        int at = start + 5;
        if (at < end && text[at] == ':') {
            second = digits(text, at + 1, 2, end);
            at += 3;
            if (at + 1 < end && (text[at] == '.' || text[at] == ',') && isDigit(text[at + 1])) {
                at++;
                for (int weight = 100_000_000; at < end && isDigit(text[at]); weight /= 10) {
                    nanos += weight * (text[at++] - '0');
                }
            }
        }
        LocalTime time = LocalTime.of(hour, minute, second, nanos);
        return ZonedDateTime.of(date, time, at == end ? zone : parseOffset(text, text[at] == ' ' ? at + 1 : at, end));
    }

    private static ZoneOffset parseOffset(byte[] text, int start, int end) {
        if (end - start == 1 && (text[start] == 'Z' || text[start] == 'z')) {
            return ZoneOffset.UTC;
        }
        String offset = new String(text, start, end - start, ISO_8859_1);
        return offset.equals("UTC") ? ZoneOffset.UTC : ZoneOffset.of(offset);
    }

    private static int digits(byte[] text, int start, int count, int end) {
        int value = 0;
        for (int at = start; at < start + count; at++) {
            if (at >= end || !isDigit(text[at])) {
                throw new DateTimeException("digit expected");
            }
            value = value * 10 + text[at] - '0';
        }
        return value;
    }

    private static boolean isDigit(byte value) {
        return value >= '0' && value <= '9';
    }

    @Override
    public String toString() {
        return "iso8601";
    }
}
