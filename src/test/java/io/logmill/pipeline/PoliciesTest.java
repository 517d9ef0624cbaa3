package io.logmill.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.logmill.testing.Parsed;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoliciesTest {
    private static final String TYPED = """
            parser: {pattern: '(?<id>\\d+)?=(?<n>\\S+)'}
            columns: [{name: id, type: int32, required: true}, {name: n, type: int8}]
            """;

    @ParameterizedTest
    @CsvSource({"reject, 0, 1, 1, 0", "warn, 1, 0, 1, 0", "ignore, 1, 0, 0, 0", "null-row, 1, 0, 0, 1"})
    void anUnmatchedRecordFollowsItsPolicy(String policy, long unmatched, long rejected, int deadLetters, int rows) {
        Parsed parsed = Parsed.by(
                "parser: {pattern: '(?<n>\\d+)'}\ncolumns: [n, {name: i, from: meta.index}]\npolicies: {unmatched-row: "
                        + policy + "}",
                "x");
        assertThat(parsed.outcomes()).containsExactly(0L, unmatched, rejected, 0L);
        assertThat(parsed.deadLetters()).hasSize(deadLetters);
        assertThat(parsed.rows()).isEqualTo(Collections.nCopies(rows, "null|0"));
    }

    @Test
    void aBadValueRefusesTheRecordAndSaysWhy() {
        Parsed parsed = Parsed.by(TYPED, "1=128\n2=5");
        assertThat(parsed.rows()).containsExactly("2|5");
        assertThat(parsed.deadLetters().get(0).column()).isEqualTo("n");
        assertThat(parsed.firstMessage()).isEqualTo("column n: '128' is outside the range of int8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"warn", "ignore"})
    void aTolerantPolicyLeavesTheColumnUnsetUnlessItIsRequired(String policy) {
        Parsed parsed = Parsed.by(
                TYPED + "policies: {bad-column-value: %1$s, missing-column: %1$s}".formatted(policy),
                "1=x\n=5\n99999999999=5");
        assertThat(parsed.rows()).containsExactly("1|unset");
        assertThat(parsed.reasons()).containsExactly("2 missing_column", "3 bad_column_value");
        assertThat(parsed.tally().badValues(1)).isEqualTo(1);
        assertThat(parsed.tally().firstWarning() != null).isEqualTo(policy.equals("warn"));
    }

    @Test
    void aColumnThatNothingFeedsStaysUnsetWhenAllowed() {
        String yaml =
                "parser: {pattern: '(?<a>.)'}\npolicies: {missing-column: warn}\ncolumns: [a, {name: b, required: %s}]";
        assertThat(Parsed.by(yaml.formatted(false), "x").rows()).containsExactly("x|unset");
        assertThat(Parsed.compile(yaml.formatted(false)).warnings())
                .singleElement()
                .asString()
                .contains("'b'");
        assertThatThrownBy(() -> Parsed.compile(yaml.formatted(true))).hasMessageContaining("It is required");
    }

    @Test
    void aNullTokenIsNotAnError() {
        Parsed parsed = Parsed.by("""
                parser: {pattern: '^(?<status>\\d+) (?<bytes>\\S+) (?<rt>\\S+)$'}
                columns: [{name: status, type: int32}, {name: bytes, type: int64, null-if: '-'}, {name: rt, type: double, null-if: [null, '-']}]
                """, "304 - -\n200 1 null");
        assertThat(parsed.rows()).containsExactly("304|null|null", "200|1|null");
        assertThat(parsed.tally().badValues(1)).isZero();
    }

    @Test
    void aRefusedRecordGivesNoneOfItsRows() {
        Parsed parsed = Parsed.by(TYPED.replace("'}", "', match: all}"), "1=1 2=2\n3=3 4=x 5=5\n6=6");
        assertThat(parsed.rows()).containsExactly("1|1", "2|2", "6|6");
        assertThat(parsed.tally().rows()).isEqualTo(3);
    }

    @Test
    void aRecordCannotMultiplyWithoutBound() {
        Parsed parsed = Parsed.by(
                "parser: {pattern: '.', match: all}\ncolumns: [{name: raw, from: meta.raw}]",
                "x".repeat(100_000) + "\ny");
        assertThat(parsed.reasons()).containsExactly("1 record_too_large");
        assertThat(parsed.rows()).containsExactly("y");
    }

    @Test
    void metadataFillsColumns() {
        Parsed parsed = Parsed.by("""
                parser: {pattern: '\\d', match: all}
                columns:
                  - {name: raw, from: meta.raw}
                  - {name: at, from: meta.received}
                  - {name: day, from: meta.received, type: date, zone: Asia/Tokyo}
                  - {name: s, from: meta.stream}
                  - {name: o, from: meta.offset, type: string}
                  - {name: i, from: meta.index}
                  - {name: m, from: meta.match}
                  - {name: k, from: meta.key}
                  - {name: h, from: meta.header.X-Host}
                  - {name: absent, from: meta.header.other}
                """, "bad\n1 2");
        assertThat(parsed.rows())
                .containsExactly(
                        "1 2|2025-06-15T15:06:40Z|2025-06-16|test|7|1|0|the-key|web1|null",
                        "1 2|2025-06-15T15:06:40Z|2025-06-16|test|7|1|1|the-key|web1|null");
    }
}
