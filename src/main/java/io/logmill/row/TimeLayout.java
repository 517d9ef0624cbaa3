package io.logmill.row;

import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One way to write a time. Layouts are immutable, and {@code toString} gives their name. */
public interface TimeLayout {
    /** The time that the text spells, in the zone that it names or else in {@code zone}; null if it does not fit. */
    @Nullable
    ZonedDateTime parse(byte[] text, int start, int end, ZoneId zone);

    /**
     * The layout with this keyword or {@link DateTimeFormatter} pattern.
     *
     * @throws IllegalArgumentException with the remedy as its message
     */
    static TimeLayout named(String name, Locale locale) {
        return switch (name.toLowerCase(Locale.ROOT).replace('_', '-')) {
            case "iso8601", "iso-8601" -> new IsoLayout();
            case "epoch-seconds" -> new EpochLayout("epoch-seconds", 9);
            case "epoch-millis" -> new EpochLayout("epoch-millis", 6);
            case "epoch-micros" -> new EpochLayout("epoch-micros", 3);
            case "epoch-nanos" -> new EpochLayout("epoch-nanos", 0);
            default -> new PatternLayout(name, locale);
        };
    }
}
