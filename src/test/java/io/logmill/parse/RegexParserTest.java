package io.logmill.parse;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.testing.AccessLogs;
import io.logmill.testing.Parsed;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegexParserTest {
    @Test
    void groupNamesMayHoldUnderscores() {
        String yaml = "parser: {pattern: '^(?<client_ip>\\S+) (?<bytes_out>\\d+)$'}";
        assertThat(Parsed.compile(yaml).schema().names()).containsExactly("client_ip", "bytes_out");
        assertThat(Parsed.by(yaml, "192.0.2.3 77").rows()).containsExactly("192.0.2.3|77");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            (?<a_b>x)(?<aAb>y)\\k<a_b>            ~ xyx          ~ x|y
            \\(?<no>(?<a_b>x)                     ~ (<no>x       ~ x
            [(?<no_>]+(a)(?<_b>x)                 ~ (_ax         ~ x
            [](]\\Q(?<n_o>\\E(?<a_b>x)            ~ ((?<n_o>x    ~ x
            [a[(]]((?<=\\()b)(?<!c)(?i:(?<a_b>x)) ~ (bX          ~ X
            (?<a>é+)(?<b>😀)(?<c>.*)              ~ éé😀ü!       ~ éé|😀|ü!
            """)
    void onlyRealGroupsAreCounted(String pattern, String line, String row) {
        assertThat(Parsed.by("parser: {pattern: '" + pattern + "'}", line).rows())
                .containsExactly(row);
    }

    @Test
    void bracketsInCommentsAreNotGroups() {
        assertThat(Parsed.by("parser:\n  pattern: |\n    (?x) (a) # one (or [two\n    (?<b_c>b)\n", "ab")
                        .rows())
                .containsExactly("b");
    }

    @Test
    void numberedGroupsFillColumnsByNumberOrInOrder() {
        String parser = "parser: {pattern: '(\\w+) (\\d+)'}\n";
        assertThat(Parsed.by(parser + "columns: [{name: n, from: 2}, {name: all, from: 0}]", "a 1")
                        .rows())
                .containsExactly("1|a 1");
        assertThat(Parsed.by(parser + "columns: [word, {name: i, from: meta.index}, n]", "a 1")
                        .rows())
                .containsExactly("a|0|1");
        assertThat(Parsed.compile(parser).schema().names()).containsExactly("group_1", "group_2");
    }

    @Test
    void matchIsWholeFirstOrAll() {
        String yaml = "parser: {pattern: '(?<key>\\d+),(?<name>\\w+)', match: %s}";
        String line = "|12345,Mike||54321,Todd|";
        assertThat(Parsed.by(yaml.formatted("whole"), line).reasons()).containsExactly("1 unmatched_row");
        assertThat(Parsed.by(yaml.formatted("first"), line).rows()).containsExactly("12345|Mike");
        assertThat(Parsed.by(yaml.formatted("all"), line).rows()).containsExactly("12345|Mike", "54321|Todd");
    }

    @Test
    void patternsAreTriedInOrder() {
        Parsed parsed = Parsed.by("parser: {patterns: ['(?<n>\\d+)', '(?<word>\\w+)(?<n>!)?']}", "12\nab\ncd\n?");
        assertThat(parsed.rows()).containsExactly("12|null", "null|ab", "null|cd");
        assertThat(List.of(parsed.tally().patternMatches(0), parsed.tally().patternMatches(1)))
                .containsExactly(1L, 2L);
    }

    @Test
    void caseAndLineBreaksFollowTheOptions() {
        String yaml = "framing: {type: whole}\nparser: {pattern: 'error (?<m>.*)', case-insensitive: %s, dot-all: %s}";
        assertThat(Parsed.by(yaml.formatted(true, true), "ERROR a\nb\n").rows()).containsExactly("a\nb");
        assertThat(Parsed.by(yaml.formatted(false, true), "ERROR a\nb").rows()).isEmpty();
        assertThat(Parsed.by(yaml.formatted(true, false), "ERROR a\nb").rows()).isEmpty();
    }

    @Test
    void aPatternThatTheJdkBacktracksOnForEverIsSimplyUnmatched() {
        String yaml = "parser: {pattern: '^open (?<path>(/([\\w.-]+)*)+) %s$'}";
        String text = "open /srv/" + "a".repeat(40) + "+ ok\nopen /srv/b ok";
        assertThat(Parsed.by(yaml.formatted("ok"), text).reasons()).containsExactly("1 unmatched_row");
        Parsed withBackReference = Parsed.by(yaml.formatted("ok\\1?"), text);
        assertThat(withBackReference.reasons()).containsExactly("1 match_limit");
        assertThat(withBackReference.rows()).containsExactly("/srv/b");
    }

    @Test
    void aStackOverflowCostsOneRecordAndOnlyOnTheJdksEngine() {
        String yaml = "parser: {pattern: '(?<level>\\w+) (?<msg>(.|\\r|\\n)*)%s'}";
        String text = "ERROR " + "x".repeat(200_000) + "\nINFO ok";
        assertThat(Parsed.by(yaml.formatted(""), text).rows()).hasSize(2);
        Parsed parsed = Parsed.by(yaml.formatted("\\1?"), text);
        assertThat(parsed.reasons()).containsExactly("1 match_limit");
        assertThat(parsed.firstMessage()).contains("stack");
        assertThat(parsed.rows()).containsExactly("INFO|ok");
    }

    @Test
    void theBuiltInPatternTakesLongOddAndEscapedFields() {
        String start = "192.0.2.8 - - [06/May/2025:10:00:00 +0000] ";
        String agent = "a\\\"".repeat(30_000);
        Parsed parsed = Parsed.by(
                AccessLogs.builtInPipeline(),
                String.join(
                        "\n",
                        start + "\"GET /a HTTP/1.1\" 200 12 \"-\" \"" + agent + "\"",
                        start + "\"\\x16\\x03\\x01\" 400 - \"-\" \"-\"",
                        "203.0.113.5, " + start + "\"GET / HTTP/1.1\" 200 5 \"-\" \"-\""));
        assertThat(parsed.rows())
                .containsExactly(
                        "192.0.2.8|null|null|2025-05-06T10:00:00Z|GET /a HTTP/1.1|GET|/a|HTTP/1.1|200|12|null|"
                                + "a\"".repeat(30_000),
                        "192.0.2.8|null|null|2025-05-06T10:00:00Z|\\x16\\x03\\x01|null|null|null|400|null|null|null");
        assertThat(parsed.reasons()).containsExactly("3 unmatched_row");
    }

    @Test
    void anOrdinarySearchOfALongLineStaysWithinTheLimit() {
        assertThat(Parsed.by(
                                "parser: {patterns: ['.* ERROR (?<n>.)', 'INFO (?<n>.)'], match: first}",
                                "INFO " + "x".repeat(3_000))
                        .rows())
                .containsExactly("x");
    }
}
