package io.logmill.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.testing.Parsed;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueConverterTest {
    private static final String BAD = "bad";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bool          | TRUE                 | true
            bool          | 0                    | false
            bool          | maybe                | bad
            int8          | -128                 | -128
            int8          | 128                  | bad
            int16         | +007                 | 7
            int16         | -32769               | bad
            int32         | ' 2147483647 '       | 2147483647
            int32         | 2147483648           | bad
            int32         | 7.0                  | bad
            int32         | -                    | bad
            int32         | ''                   | bad
            int64         | -9223372036854775808 | -9223372036854775808
            int64         | 9223372036854775808  | bad
            float         | 0.1                  | 0.1
            float         | 1e39                 | bad
            double        | -.5e3                | -500.0
            double        | NaN                  | NaN
            double        | 5d                   | bad
            double        | 1,5                  | bad
            decimal(5,2)  | 1.500                | 1.50
            decimal(5,2)  | -1e2                 | -100.00
            decimal(5,2)  | 1.505                | bad
            decimal(5,2)  | 1000                 | bad
            decimal(5,2)  | 1e999999999          | bad
            decimal(2,2)  | 0                    | 0.00
            decimal(38,1) | -1234567890123456789012345678901234567.8 | -1234567890123456789012345678901234567.8
            string        | ' a '                | ' a '
            varchar(2)    | é😀                  | é😀
            varchar(2)    | abc                  | bad
            binary        | AB                   | QUI=
            date          | 2024-02-29           | 2024-02-29
            date          | 2025-02-29           | bad
            timestamp     | 2025-05-06T10:00:00Z             | 2025-05-06T10:00:00Z
            timestamp     | 2025-05-06T10:00:00.5Z           | 2025-05-06T10:00:00.500Z
            timestamp     | 2025-05-06T10:00:00.12345Z       | 2025-05-06T10:00:00.123450Z
            timestamp     | 2025-05-06T23:59:59.999999999Z   | 2025-05-06T23:59:59.999999Z
            timestamp     | 1969-12-31T23:59:59.9999999Z     | 1969-12-31T23:59:59.999999Z
            timestamp     | 2025-05-06 10:00:00,25 +0530     | 2025-05-06T04:30:00.250Z
            timestamp     | 2025-05-06t10:00-01              | 2025-05-06T11:00:00Z
            timestamp     | 2025-05-06                       | 2025-05-06T00:00:00Z
            timestamp     | 2025-05-06T24:00:00Z             | bad
            timestamp     | 2025-05-06T10                    | bad
            timestamp     | 2025-05-06T10:00:00 later        | bad
            """)
    void textBecomesTheValueOrIsRefused(String type, String text, String expected) {
        assertThat(convert(DataType.parse(type), TimeFormat.ISO_IN_UTC, text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format: epoch-seconds                                  | 1750000000.123             | 2025-06-15T15:06:40.123Z
            format: EPOCH-MILLIS                                   | 1750000000123              | 2025-06-15T15:06:40.123Z
            format: epoch-micros                                   | -1                         | 1969-12-31T23:59:59.999999Z
            format: epoch-nanos                                    | 1750000000123456789        | 2025-06-15T15:06:40.123456Z
            format: epoch-seconds                                  | 1750000000123              | bad
            format: [iso8601, epoch-seconds, epoch-millis]         | 1750000000123              | 2025-06-15T15:06:40.123Z
            zone: Europe/Berlin                                    | 2025-07-01 12:00:00        | 2025-07-01T10:00:00Z
            format: dd/MMM/yyyy:HH:mm:ss Z                         | 12/Sep/2025:08:15:00 +0100 | 2025-09-12T07:15:00Z
            format: dd/MMM/yyyy:HH:mm:ss Z                         | 12/SEP/2025:08:15:00 +0100 | 2025-09-12T07:15:00Z
            format: dd/MMM/yyyy:HH:mm:ss Z                         | 30/Feb/2025:08:15:00 +0100 | bad
            format: yyyy-MM-dd HH:mm z                             | 2025-11-02 01:30 EST       | 2025-11-02T06:30:00Z
            format: yyyy-MM-dd HH:mm z                             | 2025-07-01 12:00 MST       | 2025-07-01T19:00:00Z
            format: yyyy-MM-dd HH:mm z                             | 2025-07-01 12:00 GMT+02:00 | 2025-07-01T10:00:00Z
            format: yyyy-MM-dd HH:mm z                             | 2025-07-01 12:00 Asia/Tokyo | 2025-07-01T03:00:00Z
            format: yyyy-MM-dd HH:mm z                             | 2025-07-01 12:00 IST       | bad
            format: yyyy-MM-dd HH:mm z, zone: Asia/Kolkata         | 2025-07-01 12:00 IST       | 2025-07-01T06:30:00Z
            format: yyyy-MM-dd HH:mm z, zone: Europe/Berlin        | 2025-10-26 02:30 CET       | 2025-10-26T01:30:00Z
            format: yyyy-MM-dd HH:mm z, zone: Europe/Berlin        | 2025-10-26 02:30 UTC       | 2025-10-26T02:30:00Z
            format: d MMMM yyyy, locale: de, zone: America/Chicago | 6 März 2025                | 2025-03-06T06:00:00Z
            """)
    void timesDoNotDependOnTheJvmsZoneOrLocale(String options, String text, String expected) {
        Locale locale = Locale.getDefault();
        TimeZone zone = TimeZone.getDefault();
        try {
            Locale.setDefault(Locale.UK);
            TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
            Parsed parsed = Parsed.by(
                    "parser: {pattern: '(.*)'}\ncolumns: [{name: t, type: timestamp, " + options + "}]", text);
            assertThat(parsed.rows()).isEqualTo(expected.equals(BAD) ? List.of() : List.of(expected));
        } finally {
            Locale.setDefault(locale);
            TimeZone.setDefault(zone);
        }
    }

    @Test
    void integersAgreeWithBigInteger() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            BigInteger near =
                    BigInteger.ONE.shiftLeft(random.nextInt(70)).add(BigInteger.valueOf(random.nextInt(21) - 10));
            BigInteger value = random.nextBoolean() ? near : near.negate();
            DataType type = DataType.parse("int" + (8 << random.nextInt(4)));
            assertThat(convert(type, TimeFormat.ISO_IN_UTC, value.toString()))
                    .isEqualTo(value.bitLength() < type.integerBits() ? value.toString() : BAD);
        }
    }

    @Test
    void isoTimesAgreeWithTheJdk() {
        Random random = new Random(2);
        for (int i = 0; i < 20_000; i++) {
            Instant instant = Instant.ofEpochSecond(
                    random.nextLong(-60_000_000_000L, 250_000_000_000L), random.nextInt(1_000_000_000));
            String text = instant.atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 49)))
                    .toString();
            assertThat(convert(DataType.parse("timestamp"), TimeFormat.ISO_IN_UTC, text))
                    .isEqualTo(instant.truncatedTo(ChronoUnit.MICROS).toString());
        }
    }

    private static String convert(DataType type, TimeFormat format, String text) {
        ColumnVector vector = new ColumnVector(type, 1);
        byte[] bytes = text.getBytes(UTF_8);
        String problem = ValueConverter.forType(type, format, () -> 0).append(bytes, 0, bytes.length, vector);
        assertThat(vector.size()).isEqualTo(problem == null ? 1 : 0);
        return problem == null ? vector.toText(0) : BAD;
    }
}
