package io.logmill.row;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** ISO 8601 and RFC 3339: a date, then optionally "T" or a space, a time with any fraction, and an offset. */
final class IsoLayout extends TimeLayout {
    private static final int DATE_LENGTH = "2025-05-06".length();
    private static final int CLOCK_LENGTH = "10:00".length();

    @Override
    boolean read(byte[] text, int start, int end, ZoneId columnZone, WrittenTime time) {
        if (end - start < DATE_LENGTH || text[start + 4] != '-' || text[start + 7] != '-') {
            return false;
        }
        time.year = digits(text, start, 4);
        time.month = digits(text, start + 5, 2);
        time.day = digits(text, start + 8, 2);
        time.zone = null;
        int at = start + DATE_LENGTH;
        if (at == end) {
            return time.setClock(0, 0, 0, 0);
        }
        return (text[at] == 'T' || text[at] == 't' || text[at] == ' ') && readClock(text, at + 1, end, time);
    }

    private static boolean readClock(byte[] text, int start, int end, WrittenTime time) {
        int at = start + CLOCK_LENGTH;
        if (at > end || text[start + 2] != ':') {
            return false;
        }
        int second = 0;
        int micros = 0;
        if (at + 3 <= end && text[at] == ':') {
            second = digits(text, at + 1, 2);
            at += 3;
            if (at + 1 < end && (text[at] == '.' || text[at] == ',') && isDigit(text[at + 1])) {
                int first = ++at;
                while (at < end && isDigit(text[at])) {
                    at++;
                }
                micros = fraction(text, first, at);
            }
        }
        if (at < end) {
            time.zone = readOffset(text, text[at] == ' ' ? at + 1 : at, end);
        }
        return (at == end || time.zone != null)
                && time.setClock(digits(text, start, 2), digits(text, start + 3, 2), second, micros);
    }

    private static @Nullable ZoneOffset readOffset(byte[] text, int start, int end) {
        if (end - start == 1 && (text[start] == 'Z' || text[start] == 'z')) {
            return ZoneOffset.UTC;
        }
        ZoneOffset usual = offset(text, start, end - start);
        if (usual != null) {
            return usual;
        }
        try {
            String offset = new String(text, start, end - start, ISO_8859_1);
            return offset.equals("UTC") ? ZoneOffset.UTC : ZoneOffset.of(offset);
        } catch (DateTimeException misfit) {
            return null;
        }
    }

    @Override
    public String toString() {
        return "iso8601";
    }
}
