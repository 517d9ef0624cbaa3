package io.logmill.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Month;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the usual spelling of a pattern whose parts all have a fixed width, straight from the bytes. */
final class FixedLayout {
    private static final Pattern PART = Pattern.compile("'([^']+)'(?!')|(ppd(?!d)|([A-Za-z])\\3*)|([ ,./:_-])");
    private static final int CASE_BITS = 0x202020;

    private enum Kind {
        YEAR,
        MONTH,
        MONTH_NAME,
        DAY,
        PADDED_DAY,
        HOUR,
        MINUTE,
        SECOND,
        FRACTION,
        OFFSET
    }

    private record Part(Kind kind, int start, int width) {}

    private final Part[] parts;

    /** The pattern's literal text, with a 0 byte wherever a part of the time stands. */
    private final byte[] frame;

    /** The three letters of each month's name, in lower case and packed into one number. */
    private final int[] monthNames;

    private FixedLayout(List<Part> parts, String frame, int[] monthNames) {
        this.parts = parts.toArray(Part[]::new);
        this.frame = frame.getBytes(UTF_8);
        this.monthNames = monthNames;
    }

    /** Returns null if the pattern has a part that this class cannot read. */
    static @Nullable FixedLayout of(String pattern, Locale locale) {
        List<Part> parts = new ArrayList<>();
        StringBuilder frame = new StringBuilder();
        Matcher next = PART.matcher(pattern);
        for (int at = 0; at < pattern.length(); at = next.end()) {
            if (!next.region(at, pattern.length()).lookingAt()) {
                return null;
            } else if (next.group(2) == null) {
                frame.append(next.group(next.group(1) == null ? 4 : 1));
                continue;
            }
            Part part = partFor(next.group(2), frame.toString().getBytes(UTF_8).length);
            if (part == null) {
                return null;
            }
            parts.add(part);
            frame.append("\0".repeat(part.width()));
        }
        // A pattern that repeats a field is left to the formatter, which checks that both values agree.
        if (parts.stream().map(part -> fieldOf(part.kind())).distinct().count() < parts.size()) {
            return null;
        }
        int[] names = Arrays.stream(Month.values())
                .map(month -> month.getDisplayName(TextStyle.SHORT, locale))
                .mapToInt(name -> name.matches("[A-Za-z]{3}") ? letters(name.getBytes(UTF_8), 0) : 0)
                .toArray();
        return new FixedLayout(parts, frame.toString(), names);
    }

    private static Kind fieldOf(Kind kind) {
        return kind == Kind.MONTH_NAME ? Kind.MONTH : kind == Kind.PADDED_DAY ? Kind.DAY : kind;
    }

    private static @Nullable Part partFor(String letters, int start) {
        return switch (letters) {
            case "yyyy", "uuuu" -> new Part(Kind.YEAR, start, 4);
            case "MM" -> new Part(Kind.MONTH, start, 2);
            case "MMM" -> new Part(Kind.MONTH_NAME, start, 3);
            case "dd", "d" -> new Part(Kind.DAY, start, 2);
            case "ppd" -> new Part(Kind.PADDED_DAY, start, 2);
            case "HH" -> new Part(Kind.HOUR, start, 2);
            case "mm" -> new Part(Kind.MINUTE, start, 2);
            case "ss" -> new Part(Kind.SECOND, start, 2);
            case "Z", "ZZ", "ZZZ", "xx", "XX" -> new Part(Kind.OFFSET, start, 5);
            case "xxx", "XXX" -> new Part(Kind.OFFSET, start, 6);
            default -> letters.startsWith("S") ? new Part(Kind.FRACTION, start, letters.length()) : null;
        };
    }

    /** Returns false if the text is not in the usual spelling. The text may still be a valid time. */
    boolean read(byte[] text, int start, int end, WrittenTime time) {
        if (end - start != frame.length) {
            return false;
        }
        for (int i = 0; i < frame.length; i++) {
            if (frame[i] != 0 && frame[i] != text[start + i]) {
                return false;
            }
        }
        int hour = 0;
        int minute = 0;
        int second = 0;
        int micros = 0;
        time.year = WrittenTime.NO_YEAR;
        time.zone = null;
        for (Part part : parts) {
            int at = start + part.start();
            switch (part.kind()) {
                case YEAR -> time.year = TimeLayout.digits(text, at, 4);
                case MONTH -> time.month = TimeLayout.digits(text, at, 2);
                case MONTH_NAME -> time.month = monthNamed(letters(text, at));
                case DAY -> time.day = TimeLayout.digits(text, at, 2);
                case PADDED_DAY ->
                    time.day = text[at] == ' ' ? TimeLayout.digits(text, at + 1, 1) : TimeLayout.digits(text, at, 2);
                case HOUR -> hour = TimeLayout.digits(text, at, 2);
                case MINUTE -> minute = TimeLayout.digits(text, at, 2);
                case SECOND -> second = TimeLayout.digits(text, at, 2);
                case FRACTION -> micros = TimeLayout.fraction(text, at, at + part.width());
                case OFFSET -> {
                    time.zone = TimeLayout.offset(text, at, part.width());
                    if (time.zone == null) {
                        return false;
                    }
                }
            }
        }
        return time.year != -1 && time.month > 0 && time.day > 0 && time.setClock(hour, minute, second, micros);
    }

    private static int letters(byte[] text, int at) {
        return (text[at] & 0xFF) << 16 | (text[at + 1] & 0xFF) << 8 | (text[at + 2] & 0xFF) | CASE_BITS;
    }

    private int monthNamed(int letters) {
        for (int month = 0; month < monthNames.length; month++) {
            if (monthNames[month] == letters) {
                return month + 1;
            }
        }
        return -1;
    }
}
