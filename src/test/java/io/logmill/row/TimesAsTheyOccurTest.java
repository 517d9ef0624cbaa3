package io.logmill.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.pipeline.TestRunner;
import io.logmill.testing.Parsed;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesAsTheyOccurTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        format: 'MMM ppd HH:mm:ss'                         | "Jun  5 10:00:00"         | 2025-06-05T10:00:00Z
        format: 'MMM ppd HH:mm:ss'                         | Dec 31 23:59:58           | 2024-12-31T23:59:58Z
        format: 'MMM ppd HH:mm:ss', zone: Asia/Tokyo       | jun 15 09:00:00           | 2025-06-15T00:00:00Z
        format: 'MMM ppd HH:mm:ss'                         | Feb 30 10:00:00           | bad
        zone: Europe/Berlin                                | 2025-03-30 02:30:00       | 2025-03-30T01:30:00Z
        zone: Europe/Berlin                                | 2025-02-30 10:00:00       | bad
        zone: Europe/Berlin, format: 'yyyy-MM-dd HH:mm:ss' | 2025-03-30 02:30:00       | 2025-03-30T01:30:00Z
        format: 'yyyy-MM-dd HH:mm:ss'                      | 2025-02-30 10:00:00       | bad
        zone: Europe/Berlin                                | 2025-10-26 02:30:00       | 2025-10-26T00:30:00Z
        zone: Europe/Berlin, dst-overlap: later            | 2025-10-26 02:30:00       | 2025-10-26T01:30:00Z
        format: epoch-seconds, zone: Asia/Tokyo            | 1750000000.123            | 2025-06-15T15:06:40.123Z
        format: epoch-millis                               | 1750000000123             | 2025-06-15T15:06:40.123Z
        format: epoch-seconds                              | 1750000000123             | bad
        format: 'd MMMM yyyy HH:mm', locale: de            | 6 März 2025 10:00         | 2025-03-06T10:00:00Z
        format: 'dd MMM yyyy HH:mm', locale: fr            | 06 févr. 2025 10:00       | 2025-02-06T10:00:00Z
        format: 'yyyy-MM-dd HH:mm:ss.SSS'                  | 2025-05-06 10:00:00,250   | 2025-05-06T10:00:00.250Z
        """)
    void aTimeIsReadOrRefused(String keys, String text, String expected) {
        Parsed parsed =
                Parsed.by("parser: {pattern: '(?<t>.*)'}\ncolumns: [{name: t, type: timestamp, " + keys + "}]", text);
        assertThat(parsed.reasons().equals(List.of("1 bad_column_value")) ? List.of("bad") : parsed.rows())
                .containsExactly(expected);
    }

    @Test
    void theYearIsTheNearestToTheArrivalOnEitherSideOfNewYear() {
        assertThat(TestRunner.failures(Parsed.compile("""
            parser: {pattern: '(?<t>.*)'}
            columns: [{name: t, type: timestamp, format: 'MMM ppd HH:mm:ss'}]
            tests:
              - {now: 2026-01-01T00:00:03Z, input: 'Dec 31 23:59:58', rows: [{t: 2025-12-31T23:59:58Z}]}
              - {now: 2025-12-31T23:59:58Z, input: 'Jan  1 00:00:02', rows: [{t: 2026-01-01T00:00:02Z}]}"""))).isEmpty();
    }

    @Test
    void aDateAndATimeMayStandInSeparateGroups() {
        String yaml =
                "parser: {pattern: '(?<d>\\S+) x (?<t>\\S+)'}\ncolumns: [{name: ts, from: [d, t], type: timestamp}]";
        assertThat(Parsed.by(yaml, "2025-05-06 x 10:00:00").rows()).containsExactly("2025-05-06T10:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dd/MMM/uuuu:HH:mm:ss Z", "uuuu-MM-dd HH:mm:ss.SSSXXX", "uuuuMMddHHmmssZ"})
    void whatTheJdkReadsStrictlyIsReadTheSameFromBytes(String pattern) {
        DateTimeFormatter jdk =
                DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
        Random random = new Random(5);
        List<String> lines = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) {
            char[] text = jdk.format(Instant.ofEpochMilli(random.nextLong(4_000_000_000_000L))
                            .atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 57))))
                    .toCharArray();
            int at = random.nextInt(4, text.length);
            text[at] = Character.isDigit(text[at]) ? (char) ('0' + random.nextInt(10)) : text[at];
            lines.add(new String(text));
            try {
                expected.add(
                        OffsetDateTime.parse(new String(text), jdk).toInstant().toString());
            } catch (DateTimeParseException e) {
                expected.add("unset");
            }
        }
        String yaml =
                "parser: {pattern: '(?<t>.*)'}\npolicies: {bad-column-value: ignore}\ncolumns: [{name: t, type: timestamp, format: '"
                        + pattern + "'}]";
        List<String> actual = Parsed.by(yaml, String.join("\n", lines)).rows();
        assertThat(IntStream.range(0, lines.size())
                        .filter(i -> !actual.get(i).equals(expected.get(i)))
                        .mapToObj(i -> lines.get(i) + " gave " + actual.get(i))
                        .limit(5))
                .isEmpty();
    }
}
