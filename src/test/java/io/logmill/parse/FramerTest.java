package io.logmill.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.row.Message;
import io.logmill.row.Reason;
import io.logmill.testing.Parsed;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramerTest {
    private static final String LINES = "parser: {pattern: '(?<line>.*)', dot-all: true}\n";
    private static final String ITEMS = "parser: {pattern: '^item=(?<item>\\S+) n=(?<n>\\d+)$'}\n";
    private static final byte[] LATIN = "item=cafés n=3\nitem=tea n=4\n".getBytes(ISO_8859_1);

    @Test
    void aByteOrderMarkIsNotData() {
        assertThat(Parsed.by("parser: {pattern: '^(?<id>\\d+) (?<msg>.*)$'}", "\uFEFF7 up\n8 down\n\uFEFF9 joined")
                        .rows())
                .containsExactly("7|up", "8|down", "9|joined");
    }

    @Test
    void aCarriageReturnEndsLinesOnlyWhereNothingElseDoes() {
        assertThat(Parsed.by(LINES, "a\rb\r").rows()).containsExactly("a", "b");
        assertThat(Parsed.by(LINES, "a\rb\r\nc\r").rows()).containsExactly("a\rb", "c");
    }

    @Test
    void invalidBytesAreReplacedAndCounted() {
        Parsed parsed = Parsed.by(ITEMS, LATIN);
        assertThat(parsed.rows()).containsExactly("caf\uFFFDs|3", "tea|4");
        assertThat(parsed.tally().invalidText()).isEqualTo(1);
        assertThat(Parsed.by(ITEMS, "item=\uFFFD n=1").tally().invalidText()).isZero();
    }

    @Test
    void invalidBytesCanBeRejectedIntact() {
        Parsed parsed = Parsed.by(ITEMS + "invalid-text: reject", LATIN);
        assertThat(parsed.rows()).containsExactly("tea|4");
        assertThat(parsed.reasons()).containsExactly("1 invalid_encoding");
        assertThat(parsed.raw(0)).isEqualTo("item=cafés n=3".getBytes(ISO_8859_1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"windows-1252", "UTF-16", "UTF-16LE", "UTF-32", "IBM500"})
    void theCharsetIsHonoured(String charset) {
        assertThat(Parsed.by(
                                ITEMS + "charset: " + charset,
                                "item=cafés n=3\r\nitem=tea n=4".getBytes(Charset.forName(charset)))
                        .rows())
                .containsExactly("cafés|3", "tea|4");
    }

    @Test
    void anOversizedRecordIsKeptWholeAndSoAreItsNeighbours() {
        Random random = new Random(4);
        for (int limit : new int[] {10, 1_000, 300_000}) {
            List<String> lines = IntStream.range(0, 60)
                    .mapToObj(
                            n -> "x".repeat(n % 3 == 0 ? limit + random.nextInt(-8, 9) : random.nextInt(1, 3 * limit)))
                    .toList();
            Parsed parsed = Parsed.by(
                    Parsed.compile(LINES, limit), String.join("\r\n", lines).getBytes(UTF_8), Message.Format.TEXT);
            assertThat(parsed.rows())
                    .isEqualTo(lines.stream()
                            .filter(line -> line.length() <= limit)
                            .toList());
            assertThat(parsed.tally().records()).isEqualTo(lines.size());
            assertThat(parsed.deadLetters()).isNotEmpty().allSatisfy(letter -> {
                assertThat(letter.reason()).isEqualTo(Reason.RECORD_TOO_LARGE);
                assertThat(letter.raw().toArray())
                        .isEqualTo(lines.get((int) letter.index()).getBytes(UTF_8));
            });
        }
    }

    @Test
    void eachStringOfAJsonArrayIsOneRecord() {
        byte[] json =
                "\uFEFF[\"\\ufeffa\\n\", \"b\\nc\", \"\", \"\\u00e9\\ud83d\", \"\\ud83d\\ude00\"]".getBytes(UTF_8);
        Parsed parsed = Parsed.by(Parsed.compile(LINES), json, Message.Format.JSON);
        assertThat(parsed.rows()).containsExactly("a", "b\nc", "é\uFFFD", "😀");
        assertThat(parsed.outcomes()).containsExactly(4L, 0L, 0L, 1L);
    }
}
