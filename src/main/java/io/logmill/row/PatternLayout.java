package io.logmill.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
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
final class PatternLayout extends TimeLayout {
    private static final ZonedDateTime PROBE = ZonedDateTime.of(2025, 11, 23, 15, 45, 56, 0, ZoneId.of("Europe/Paris"));

    /** Stands in for a missing year while the rest is resolved. It is a leap year, so that every day exists. */
    private static final int ANY_YEAR = 2024;

    private final String pattern;
    private final Locale locale;
    private final boolean namesZone;
    private final boolean hasYear;
    private final DateTimeFormatter formatter;
    private final @Nullable FixedLayout usual;
    private final LooseSpelling loose;
    private final DateTimeFormatter looseFormatter;

    PatternLayout(String pattern, Locale locale) {
        String letters = pattern.replaceAll("'[^']*'", "");
        this.pattern = pattern;
        this.locale = locale;
        this.namesZone = letters.contains("z");
        this.hasYear = letters.matches("(?s).*[yuY].*");
        try {
            this.formatter =
                    strict(new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern), locale);
            requireWholeTime(formatter.parse(formatter.format(PROBE)));
            this.loose = new LooseSpelling(pattern, locale);
            this.looseFormatter = strict(loose.pattern(), locale);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException(
                    e.getMessage() + ". Use a DateTimeFormatter pattern such as 'dd/MMM/yyyy:HH:mm:ss Z', or iso8601, "
                            + "epoch-seconds, epoch-millis, epoch-micros or epoch-nanos.",
                    e);
        }
        this.usual = FixedLayout.of(pattern, locale);
    }

    private static DateTimeFormatter strict(DateTimeFormatterBuilder pattern, Locale locale) {
        // Strict resolution needs an era before it takes "yyyy" as the year.
        return pattern.parseDefaulting(ChronoField.ERA, 1).toFormatter(locale).withResolverStyle(ResolverStyle.STRICT);
    }

    /** Refuses a pattern that would parse without an error but lose part of the time. */
    private void requireWholeTime(TemporalAccessor parsed) {
        boolean hasDate = hasYear
                ? parsed.query(TemporalQueries.localDate()) != null
                : parsed.isSupported(ChronoField.MONTH_OF_YEAR) && parsed.isSupported(ChronoField.DAY_OF_MONTH);
        if (!hasDate) {
            throw new DateTimeException("It needs a month (MM, not mm) and a day (dd), and a year is yyyy, not YYYY");
        }
        boolean hasClockField =
                Arrays.stream(ChronoField.values()).anyMatch(f -> f.isTimeBased() && parsed.isSupported(f));
        if (hasClockField && parsed.query(TemporalQueries.localTime()) == null) {
            throw new DateTimeException("It needs the hour of the day (HH, or hh with a) and then mm and ss in turn");
        }
    }

    @Override
    boolean read(byte[] text, int start, int end, ZoneId columnZone, WrittenTime time) {
        if (usual != null && usual.read(text, start, end, time)) {
            return true;
        }
        String written = new String(text, start, end - start, UTF_8);
        return read(formatter, written, columnZone, time)
                || read(looseFormatter, loose.respell(written), columnZone, time);
    }

    private boolean read(DateTimeFormatter reader, String written, ZoneId columnZone, WrittenTime time) {
        try {
            // Unlike parse, this call does not throw for text in another layout. With a list of formats, such text can
            // come on every line.
            ParsePosition position = new ParsePosition(0);
            TemporalAccessor parsed = (TemporalAccessor) reader.toFormat().parseObject(written, position);
            if (parsed == null || position.getIndex() < written.length()) {
                int stop = parsed == null ? position.getErrorIndex() : position.getIndex();
                if (stop > 0 || reader.parseUnresolved(written, new ParsePosition(0)) == null) {
                    time.hint = hintAt(stop, written);
                    return false;
                }
                // The fields were read but do not form a valid time. Parsing again throws an exception that says why.
                parsed = reader.parse(written);
            }
            LocalDateTime local = (hasYear
                            ? LocalDate.from(parsed)
                            : MonthDay.from(parsed).atYear(ANY_YEAR))
                    .atTime(Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT));
            ZoneId offset = parsed.query(TemporalQueries.offset());
            ZoneId named = offset != null ? offset : parsed.query(TemporalQueries.zoneId());
            if (offset == null && named != null && namesZone) {
                named = ZoneNames.resolve(written, local, named, columnZone, locale);
                if (named == null) {
                    return false;
                }
            }
            time.set(local, named);
            time.year = hasYear ? time.year : WrittenTime.NO_YEAR;
            return true;
        } catch (DateTimeException misfit) {
            time.hint = hintFor(misfit);
            return false;
        }
    }

    private String hintFor(DateTimeException misfit) {
        String cause = misfit.getCause() == null
                ? ""
                : String.valueOf(misfit.getCause().getMessage());
        if (cause.startsWith("Invalid date")) {
            return WrittenTime.NO_SUCH_DAY;
        } else if (cause.contains("DayOfWeek")) {
            return "; that date falls on another day of the week";
        }
        return "";
    }

    private String hintAt(int at, String written) {
        return at > 0 && at < written.length() && Character.isLetter(written.charAt(at)) && pattern.contains("MMM")
                ? "; for names in another language, set the column's locale"
                : "";
    }

    @Override
    public TimeLayout in(Locale other) {
        return new PatternLayout(pattern, other);
    }

    @Override
    public String spelling() {
        return pattern;
    }

    @Override
    public String toString() {
        return namesZone ? pattern + " (an abbreviation such as IST needs the column's zone)" : pattern;
    }
}
