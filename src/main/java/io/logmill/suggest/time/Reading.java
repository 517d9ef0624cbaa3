package io.logmill.suggest.time;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.row.ColumnVector;
import io.logmill.row.DataType;
import io.logmill.row.Micros;
import io.logmill.row.TimeFormat;
import io.logmill.row.TimeLayout;
import io.logmill.row.ValueConverter;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The result of reading a sample's times with a set of formats.
 *
 * @param count how many of the times they read
 * @param jumps the sum of the distances between neighbouring times, in microseconds. It is smallest for the right order of day
 *     and month
 * @param latest the latest of the times
 */
public record Reading(List<String> formats, int count, double jumps, Instant latest) {
    /** {@code now} gives the year to times that have none. */
    public static Reading of(List<String> formats, String zone, List<String> texts, Instant now) {
        DataType type = DataType.of(DataType.Kind.TIMESTAMP);
        TimeFormat format = new TimeFormat(
                formats.stream()
                        .map(name -> TimeLayout.named(name, Locale.ENGLISH))
                        .toList(),
                zone.isEmpty() ? ZoneOffset.UTC : ZoneId.of(zone),
                TimeFormat.Overlap.EARLIER);
        ValueConverter converter = ValueConverter.forType(type, format, () -> Micros.of(now));
        ColumnVector times = new ColumnVector(type, texts.size());
        texts.stream().map(text -> text.getBytes(UTF_8)).forEach(text -> converter.append(text, 0, text.length, times));
        return new Reading(
                formats,
                times.size(),
                IntStream.range(1, times.size())
                        .mapToDouble(at -> (double) Math.abs(times.getLong(at) - times.getLong(at - 1)))
                        .sum(),
                Micros.toInstant(IntStream.range(0, times.size())
                        .mapToLong(times::getLong)
                        .max()
                        .orElse(0)));
    }
}
