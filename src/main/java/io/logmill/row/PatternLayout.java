package io.logmill.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@link DateTimeFormatter} pattern, resolved strictly so that 30 February is refused rather than moved. */
final class PatternLayout implements TimeLayout {
    private static final ZonedDateTime PROBE = ZonedDateTime.of(2025, 11, 23, 15, 45, 56, 0, ZoneId.of("Europe/Paris"));

    private final String pattern;
    private final DateTimeFormatter formatter;
    private final Locale locale;
    private final boolean namesZone;

    PatternLayout(String pattern, Locale locale) {
        this.pattern = pattern;
        this.locale = locale;
        this.namesZone = pattern.replaceAll("'[^']*'", "").contains("z");
        try {
            this.formatter = new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    // Strict resolution needs an era before it takes "yyyy" as the year.
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(locale)
                    .withResolverStyle(ResolverStyle.STRICT);
            requireWholeTime(formatter.parse(formatter.format(PROBE)));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException(
                    e.getMessage() + ". Use a DateTimeFormatter pattern such as 'dd/MMM/yyyy:HH:mm:ss Z', or iso8601, "
                            + "epoch-seconds, epoch-millis, epoch-micros or epoch-nanos.",
                    e);
        }
    }

    /** Such patterns parse without complaint and then drop part of the time. */
    private static void requireWholeTime(TemporalAccessor parsed) {
        if (parsed.query(TemporalQueries.localDate()) == null) {
            throw new DateTimeException("It needs a year (yyyy, not YYYY), a month (MM, not mm) and a day (dd)");
        }
        boolean hasClockField =
                Arrays.stream(ChronoField.values()).anyMatch(f -> f.isTimeBased() && parsed.isSupported(f));
        if (hasClockField && parsed.query(TemporalQueries.localTime()) == null) {
            throw new DateTimeException("It needs the hour of the day (HH, or hh with a) and then mm and ss in turn");
        }
    }

    @Override
    public @Nullable ZonedDateTime parse(byte[] text, int start, int end, ZoneId zone) {
        try {
            String written = new String(text, start, end - start, UTF_8);
            TemporalAccessor parsed = formatter.parse(written);
            LocalDateTime local = LocalDate.from(parsed)
                    .atTime(Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT));
            ZoneId offset = parsed.query(TemporalQueries.offset());
            ZoneId named = offset != null ? offset : parsed.query(TemporalQueries.zoneId());
            if (offset == null && named != null && namesZone) {
                return ZoneNames.resolve(written, local, named, zone, locale);
            }
            return local.atZone(named == null ? zone : named);
        } catch (DateTimeException misfit) {
            return null;
        }
    }

    @Override
    public String toString() {
        return namesZone ? pattern + " (an abbreviation such as IST needs the column's zone)" : pattern;
    }
}
