package io.logmill.row;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One way to write a time. Layouts are immutable, and {@code toString} gives their name. */
public abstract class TimeLayout {
    TimeLayout() {}

    /** Reads the text into {@code time}; false if it does not fit. */
    abstract boolean read(byte[] text, int start, int end, ZoneId columnZone, WrittenTime time);

    /** The layout as a pipeline file writes it. */
    public String spelling() {
        return toString();
    }

    /** Returns the same layout with the month and day names of another language. */
    public TimeLayout in(Locale locale) {
        return this;
    }

    /**
     * The layout with this keyword, {@link DateTimeFormatter} pattern or strftime format.
     *
     * @throws IllegalArgumentException with a message that says what to do
     */
    public static TimeLayout named(String name, Locale locale) {
        return switch (name.toLowerCase(Locale.ROOT).replace('_', '-')) {
            case "iso8601", "iso-8601", "%+" -> new IsoLayout();
            case "epoch-seconds", "%s" -> new EpochLayout("epoch-seconds", 6);
            case "epoch-millis" -> new EpochLayout("epoch-millis", 3);
            case "epoch-micros" -> new EpochLayout("epoch-micros", 0);
            case "epoch-nanos" -> new EpochLayout("epoch-nanos", -3);
            default -> new PatternLayout(Strftime.isOne(name) ? Strftime.toLenientPattern(name) : name, locale);
        };
    }

    /** Reads exactly {@code count} digits as a number, or returns -1 if they are not all digits. */
    static int digits(byte[] text, int start, int count) {
        int value = 0;
        for (int at = start; at < start + count; at++) {
            if (!isDigit(text[at])) {
                return -1;
            }
            value = value * 10 + text[at] - '0';
        }
        return value;
    }

    static boolean isDigit(byte value) {
        return value >= '0' && value <= '9';
    }

    /** Reads the digits of a second's fraction as microseconds, or returns -1. */
    static int fraction(byte[] text, int start, int end) {
        int micros = 0;
        for (int at = start, weight = 100_000; at < end; at++, weight /= 10) {
            if (!isDigit(text[at])) {
                return -1;
            }
            micros += weight * (text[at] - '0');
        }
        return micros;
    }

    /** Reads +HHMM or +HH:MM, which the length tells apart; null for anything else. */
    static @Nullable ZoneOffset offset(byte[] text, int start, int length) {
        if ((length != 5 && (length != 6 || text[start + 3] != ':')) || (text[start] != '+' && text[start] != '-')) {
            return null;
        }
        int hours = digits(text, start + 1, 2);
        int minutes = digits(text, start + length - 2, 2);
        int seconds = hours * 3_600 + minutes * 60;
        if ((hours | minutes) < 0 || minutes > 59 || seconds > ZoneOffset.MAX.getTotalSeconds()) {
            return null;
        }
        return seconds == 0 ? ZoneOffset.UTC : ZoneOffset.ofTotalSeconds(text[start] == '-' ? -seconds : seconds);
    }
}
