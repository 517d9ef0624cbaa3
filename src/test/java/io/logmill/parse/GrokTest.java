package io.logmill.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.logmill.pipeline.Pipeline;
import io.logmill.row.Message;
import io.logmill.testing.Parsed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrokTest {
    @TempDir
    Path folder;

    private static String grok(String pattern) {
        return "parser:\n  type: grok\n  pattern: '" + pattern + "'\n";
    }

    @Test
    void oneFieldMayStandInSeveralBranches() {
        String yaml = grok("^%{IP:client} up=(?:\\[%{IPV6:up}\\]|%{IPV4:up}):%{INT:port:int}$");
        assertThat(Parsed.by(yaml, "2001:db8:: up=[2001:db8::9]:8443\n192.0.2.1 up=192.0.2.2:80")
                        .rows())
                .containsExactly("2001:db8::|2001:db8::9|8443", "192.0.2.1|192.0.2.2|80");
    }

    @Test
    void fieldsAreNamedAndTypedAsInLogstash() {
        Pipeline pipeline =
                Parsed.compile(grok("%{WORD:[http][method]} %{NUMBER:took:float} (?<a.b>\\h+) %{INT:n:int}"));
        assertThat(pipeline.schema().names()).containsExactly("http_method", "took", "a_b", "n");
        assertThat(Parsed.by(pipeline, "> GET 1.50 c0ffee 007 rest".getBytes(UTF_8), Message.Format.TEXT)
                        .rows())
                .containsExactly("GET|1.5|c0ffee|7");
    }

    @Test
    void aRepeatOfARepeatMeansWhatItMeansInRuby() {
        assertThat(Parsed.by(grok("^a.?*=(?<n>(b|c){2}?\\d{,2}+)$"), "a..=bc123\na=7\na=b7")
                        .rows())
                .containsExactly("bc123", "7");
    }

    @Test
    void itSearchesUnlessToldToMatchTheWhole() {
        assertThat(Parsed.by(grok("%{INT:n}"), "took 5 ms").rows()).containsExactly("5");
        assertThat(Parsed.by(grok("%{INT:n}") + "  match: whole", "took 5 ms").reasons())
                .containsExactly("1 unmatched_row");
    }

    @Test
    void theStandardAccessLogPatternRunsCompiled() {
        String yaml = grok("%{COMBINEDAPACHELOG}") + "columns: [clientip, verb, {name: response, type: int32}]";
        assertThat(Parsed.by(yaml, "192.0.2.8 - - [06/May/2025:10:00:00 +0000] \"GET /a HTTP/1.1\" 200 12 \"-\" \"c\"")
                        .rows())
                .containsExactly("192.0.2.8|GET|200");
        assertThat(Parsed.compile(yaml).engines()).containsExactly("compiled");
    }

    @Test
    void ownDefinitionsComeFromAFolderOrInlineAndInlineWins() throws IOException {
        Files.writeString(folder.resolve("shop"), "\uFEFF# ids\r\n\r\nCART c-%{INT}\r\nITEM nothing\r\n");
        String yaml = grok("%{CART:cart} %{ITEM:item}") + "  patterns-dir: " + folder
                + "\n  pattern-definitions: {ITEM: '[[:alpha:]]+'}";
        assertThat(Parsed.by(yaml, "c-7 oak").rows()).containsExactly("c-7|oak");
    }

    @Test
    void anUnknownOrCyclicDefinitionFailsTheLoad() {
        assertThatThrownBy(() -> Parsed.compile(grok("%{word:w}"))).hasMessageContaining("Did you mean WORD?");
        assertThatThrownBy(() -> Parsed.compile(grok("%{A:a}") + "  pattern-definitions: {A: 'x%{B}', B: '%{A}?'}"))
                .hasMessageContaining("A uses B uses A");
    }

    @Test
    void aMismatchNamesThePlaceTheFieldAndWhatWasExpected() {
        assertThat(Parsed.by(grok("^%{WORD:verb} %{POSINT:n} ms"), "GET x5 ms").firstMessage())
                .contains("character 5", "%{POSINT:n}", "expected", "found 'x5 ms'");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '"', textBlock = """
            %{LOGLEVEL:level} => one of the alternatives that begin with
            (?<level>[Nn]otice|[Ii]nfo) => [Nn]otice|[Ii]nfo
            (?<level>(?i:notice|info)) => notice|info
            """)
    void aWordThatOnlyBeginsLikeAnAlternativeIsShownWhole(String level, String expected) {
        assertThat(Parsed.by(grok("^%{INT:n} " + level + " up"), "7 Nope up").firstMessage())
                .contains("character 3", expected, "found 'Nope up'");
    }

    @Test
    void pastTheFirstWordOfAnAlternativeItsOwnPartIsNamed() {
        assertThat(Parsed.by(grok("^(?:[Ii]d=(?<n>\\d+)|none)"), "Id=x").firstMessage())
                .contains("character 4", "expected a digit");
    }
}
