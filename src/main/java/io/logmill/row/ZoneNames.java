package io.logmill.row;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads zone abbreviations. The JDK's reading cannot be trusted: it maps each to some region and applies that region's summer
 * time, so BST becomes Bougainville.
 */
final class ZoneNames {
    private static final Pattern WORD = Pattern.compile("\\p{Alpha}+");
    private static final Map<String, Integer> HOURS = Map.ofEntries(
            Map.entry("Z", 0),
            Map.entry("UT", 0),
            Map.entry("UTC", 0),
            Map.entry("GMT", 0),
            Map.entry("EST", -5),
            Map.entry("EDT", -4),
            Map.entry("CST", -6),
            Map.entry("CDT", -5),
            Map.entry("MST", -7),
            Map.entry("MDT", -6),
            Map.entry("PST", -8),
            Map.entry("PDT", -7),
            Map.entry("WET", 0),
            Map.entry("WEST", 1),
            Map.entry("CET", 1),
            Map.entry("CEST", 2),
            Map.entry("EET", 2),
            Map.entry("EEST", 3));

    private ZoneNames() {}

    /**
     * The zone that the text names; null if that name is ambiguous.
     *
     * @param guessed what the JDK made of the name
     */
    static @Nullable ZoneId resolve(
            String text, LocalDateTime local, ZoneId guessed, ZoneId columnZone, Locale locale) {
        String upperCase = text.toUpperCase(Locale.ROOT);
        String id = guessed.getId().toUpperCase(Locale.ROOT);
        if (!WORD.matcher(id).matches() && upperCase.contains(id)) {
            return guessed;
        }
        List<String> words =
                WORD.matcher(upperCase).results().map(word -> word.group()).toList();
        for (ZoneOffset offset : columnZone.getRules().getValidOffsets(local)) {
            ZonedDateTime time = ZonedDateTime.ofStrict(local, offset, columnZone);
            if (words.contains(nameOf(time, "z", locale))
                    || (!(columnZone instanceof ZoneOffset) && upperCase.contains(nameOf(time, "zzzz", locale)))) {
                return offset;
            }
        }
        return words.stream()
                .map(HOURS::get)
                .filter(Objects::nonNull)
                .findFirst()
                .map(ZoneOffset::ofHours)
                .orElse(null);
    }

    private static String nameOf(ZonedDateTime time, String pattern, Locale locale) {
        return DateTimeFormatter.ofPattern(pattern, locale).format(time).toUpperCase(Locale.ROOT);
    }
}
