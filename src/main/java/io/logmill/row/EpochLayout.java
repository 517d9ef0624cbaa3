package io.logmill.row;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A count of units since 1970, with an optional fraction.
 *
 * @param nanoDigits the unit is ten to this power nanoseconds
 */
record EpochLayout(String name, int nanoDigits) implements TimeLayout {
    private static final Pattern NUMBER = Pattern.compile("[+-]?+\\d{1,21}+(?:\\.\\d{1,18}+)?");

    /** The year 10000. A later time is a count in a finer unit, and leaves the text to the next layout. */
    private static final BigDecimal END_IN_MICROS = BigDecimal.valueOf(253_402_300_800L * Micros.PER_SECOND);

    @Override
    public @Nullable ZonedDateTime parse(byte[] text, int start, int end, ZoneId zone) {
        String number = new String(text, start, end - start, ISO_8859_1);
        if (!NUMBER.matcher(number).matches()) {
            return null;
        }
        BigDecimal micros =
                new BigDecimal(number).scaleByPowerOfTen(nanoDigits - 3).setScale(0, RoundingMode.FLOOR);
        return micros.abs().compareTo(END_IN_MICROS) < 0
                ? Micros.toInstant(micros.longValue()).atZone(zone)
                : null;
    }

    @Override
    public String toString() {
        return name;
    }
}
