package io.logmill.regex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.row.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the compiled matcher against {@code java.util.regex}. {@code -Dregex.cases=N} makes the run longer. */
class CompiledRegexTest {
    private static final int TEXTS_PER_PATTERN = 40;

    @Test
    void agreesWithTheJdkOnEveryMatchAndCapture() {
        long wanted = Long.getLong("regex.cases", 120_000);
        RandomPatterns random = new RandomPatterns(Long.getLong("regex.seed", 1));
        List<String> differences = new ArrayList<>();
        long cases = 0;
        long matching = 0;
        while (cases < wanted && differences.size() < 10) {
            String source = random.pattern();
            if (!(Regex.compile(source, 0) instanceof CompiledRegex regex)) {
                continue;
            }
            ByteMatcher specification = new JdkRegex(source, 0, "").matcher();
            Pattern pattern = Pattern.compile(source);
            for (boolean whole : List.of(true, false)) {
                List<ByteMatcher> ours = List.of(regex.matcher(), new CompiledMatcher(regex, true));
                for (int i = 0; i < TEXTS_PER_PATTERN / 2; i++) {
                    String text = random.text();
                    String expected = results(specification, regex.groupCount(), text, whole);
                    if (expected.contains("LIMIT") || (!whole && findsInsideACharacter(pattern, text))) {
                        continue;
                    }
                    cases++;
                    matching += expected.startsWith("[") ? 1 : 0;
                    for (ByteMatcher matcher : ours) {
                        String actual = results(matcher, regex.groupCount(), text, whole);
                        if (!actual.equals(expected)) {
                            differences.add("%s on '%s' (whole: %s, engine %d): %s, not %s"
                                    .formatted(
                                            source,
                                            Excerpt.of(text, 99),
                                            whole,
                                            ours.indexOf(matcher),
                                            actual,
                                            expected));
                            i = TEXTS_PER_PATTERN;
                        }
                    }
                }
            }
        }
        System.out.printf("%,d cases, of which %,d match%n", cases, matching);
        assertThat(differences).isEmpty();
        assertThat(matching).isGreaterThan(cases / 5);
    }

    /** The JDK may begin a match between the halves of a surrogate pair, which UTF-8 has no position for. */
    private static boolean findsInsideACharacter(Pattern pattern, String text) {
        return pattern.matcher(text)
                .results()
                .anyMatch(
                        found -> found.start() < text.length() && Character.isLowSurrogate(text.charAt(found.start())));
    }

    /** The text lies among other bytes, which a matcher must ignore. */
    private static String results(ByteMatcher matcher, int groups, String text, boolean whole) {
        String after = text.length() % 2 == 0 ? "" : "aaaaaaaa\"";
        byte[] bytes = ("ab" + text + after).getBytes(UTF_8);
        matcher.reset(bytes, 2, bytes.length - after.length());
        StringBuilder results = new StringBuilder();
        ByteMatcher.Result result = whole ? matcher.matchWhole() : matcher.findNext();
        while (result == ByteMatcher.Result.MATCH) {
            results.append(IntStream.rangeClosed(0, groups)
                    .mapToObj(group -> matcher.start(group) < 0 ? "-" : matcher.start(group) + ":" + matcher.end(group))
                    .toList());
            result = whole ? null : matcher.findNext();
        }
        return results.append(result).toString();
    }

    /** A line of this length would use up the step limit if the work were quadratic. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "(a+)+b",
                "(a*)*b",
                "(?:a|aa)+b",
                "a*a*a*a*b",
                ".*?.*?.*?b",
                "\\w+b",
                "a++b",
                "(?>a+|c)+b",
                "(?:(?=a*c)a|a)*b",
                "(?:(?!a*b)a)*b",
                "(?:a{1,3}){2,}b"
            })
    void takesLinearTimeWhereBacktrackingWouldNot(String source) {
        ByteMatcher matcher = Regex.compile(source, 0).matcher();
        byte[] text = "a".repeat(30_000).getBytes(UTF_8);
        matcher.reset(text, 0, text.length);
        assertThat(matcher.findNext()).isEqualTo(ByteMatcher.Result.NO_MATCH);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "(a)\\1; a back-reference",
                "a\\R; the escape \\R",
                "(?=(a))a; inside a look-around",
                "(?:(a)){1,3}b; repeat a capture",
                "(?<=b{2})c; a look-behind",
                "(?:ab){99999}; steps"
            })
    void saysWhyAPatternStaysWithTheJdk(String source, String reason) {
        assertThat(Regex.compile(source, 0).engine())
                .startsWith("java.util.regex, because")
                .contains(reason);
    }
}
