package io.logmill.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts a value as Flume's Kudu sink, Hive 4 or Sqoop does; docs/migration.md has the rules. */
final class DialectConverter implements ValueConverter {
    private static final int MAX_LENGTH = 1_100;
    private static final String DAY = "(\\d{1,4})-(\\d{1,2})-(\\d{1,2})";
    private static final Pattern DATE = Pattern.compile(DAY + "(?s:\\D.*)?");
    private static final Pattern TIMESTAMP =
            Pattern.compile(DAY + " (\\d{1,2}):(\\d{1,2}):(\\d{1,2})(?:\\.(\\d{1,9}))?");
    private static final Pattern CUT_FRACTION = Pattern.compile("([+-]?)(?!\\.$)(\\d*)\\.\\d*");

    private final Conversion rules;
    private final Conversion.Dialect dialect;
    private final ZoneId zone;
    private final ValueConverter own;

    DialectConverter(Conversion rules, ZoneId zone, ValueConverter own) {
        this.rules = rules;
        this.dialect = rules.dialect();
        this.zone = zone;
        this.own = own;
    }

    @Override
    public @Nullable String append(byte[] text, int start, int end, ColumnVector target) {
        DataType type = target.type();
        if (type.isText()) {
            return own.append(
                    text,
                    start,
                    dialect == Conversion.Dialect.HIVE ? afterCharacters(text, start, end, type.size()) : end,
                    target);
        } else if (type.integerBits() > 0
                && start < end
                && !Bytes.isSpace(text[start])
                && !Bytes.isSpace(text[end - 1])
                && own.append(text, start, end, target) == null) {
            return null;
        }
        try {
            convert(new String(text, start, Math.min(end - start, MAX_LENGTH + 1), UTF_8), target);
            return null;
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException misfit) {
            return "is not a " + type + " under dialect: " + dialect.name().toLowerCase(Locale.ROOT);
        }
    }

    private static int afterCharacters(byte[] text, int start, int end, int most) {
        int characters = 0;
        for (int at = start; at < end; at++) {
            if ((text[at] & 0xC0) != 0x80 && characters++ == most) {
                return at;
            }
        }
        return end;
    }

    private void convert(String text, ColumnVector target) {
        DataType type = target.type();
        if (text.length() > MAX_LENGTH && type.kind() != DataType.Kind.BOOL) {
            throw new NumberFormatException();
        }
        // Hive accepts the digits of other scripts only where it passes a number to Java's parsers.
        boolean wantsAscii = (isHiveText() && type.integerBits() > 0)
                || (dialect == Conversion.Dialect.HIVE && type.kind() == DataType.Kind.DECIMAL);
        if (wantsAscii && text.chars().anyMatch(unit -> unit > 0x7F)) {
            throw new NumberFormatException();
        }
        switch (type.kind()) {
            case BOOL -> target.appendLong(isTrue(text) ? 1 : 0);
            case FLOAT -> target.appendLong(Float.floatToIntBits(Float.parseFloat(text)));
            case DOUBLE -> target.appendLong(Double.doubleToLongBits(Double.parseDouble(text)));
            case DECIMAL -> target.appendDecimal(decimal(text, type));
            case DATE -> target.appendLong(day(matched(DATE, text.trim())).toEpochDay());
            case TIMESTAMP ->
                target.appendLong(dialect == Conversion.Dialect.FLUME ? Long.parseLong(text) : micros(text.trim()));
            default -> target.appendLong(integer(text, type.integerBits()));
        }
    }

    private boolean isTrue(String text) {
        if (dialect == Conversion.Dialect.SQOOP) {
            return Stream.of("true", "t", "yes", "on", "1").anyMatch(text::equalsIgnoreCase);
        } else if (isHiveText() && !text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException();
        }
        return text.equalsIgnoreCase("true");
    }

    private boolean isHiveText() {
        return dialect == Conversion.Dialect.HIVE && rules.delimited();
    }

    private long integer(String text, int bits) {
        Matcher whole = CUT_FRACTION.matcher(text);
        long value = Long.parseLong(isHiveText() && whole.matches() ? whole.group(1) + "0" + whole.group(2) : text);
        if (value >> (bits - 1) != value >> 63) {
            throw new ArithmeticException();
        }
        return value;
    }

    private BigDecimal decimal(String text, DataType type) {
        boolean rounds = dialect == Conversion.Dialect.HIVE;
        BigDecimal value = new BigDecimal(rounds ? text.trim() : text).stripTrailingZeros();
        // Checked before scaling, which would take minutes for an exponent such as 1e999999999.
        long wholeDigits = (long) value.precision() - value.scale();
        if (wholeDigits > type.size() || (wholeDigits < -type.scale() && !rounds)) {
            throw new ArithmeticException();
        }
        BigDecimal scaled = (wholeDigits < -type.scale() ? BigDecimal.ZERO : value)
                .setScale(type.scale(), rounds ? RoundingMode.HALF_UP : RoundingMode.UNNECESSARY);
        if (scaled.precision() > type.size()) {
            throw new ArithmeticException();
        }
        return scaled;
    }

    private long micros(String text) {
        LocalDateTime local;
        if (dialect == Conversion.Dialect.HIVE && text.matches("\\d{4}-.*T.*")) {
            local = LocalDateTime.parse(text);
        } else {
            Matcher parts = matched(TIMESTAMP, text);
            String fraction = Objects.requireNonNullElse(parts.group(7), "") + "000000000";
            local = day(parts)
                    .atTime(
                            number(parts, 4),
                            number(parts, 5),
                            number(parts, 6),
                            Integer.parseInt(fraction.substring(0, 9)));
        }
        return Micros.of(local.atZone(zone).toInstant());
    }

    private static Matcher matched(Pattern pattern, String text) {
        Matcher parts = pattern.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException();
        }
        return parts;
    }

    private static LocalDate day(Matcher parts) {
        return LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
    }

    private static int number(Matcher parts, int group) {
        return Integer.parseInt(parts.group(group));
    }
}
