package io.logmill;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.pipeline.TestRunner;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Parsed;
import io.logmill.testing.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DocsTest {
    private static Stream<Path> pages() {
        return Stream.concat(Stream.of(Path.of("./README.md")), DuckDb.files(Path.of("docs"), ".md").stream());
    }

    private static Stream<String> matches(Path page, String regex) {
        return Pattern.compile(regex)
                .matcher(Unchecked.get(() -> Files.readString(page)))
                .results()
                .map(match -> match.group(1));
    }

    @Test
    void everyPipelineLoadsAndPassesItsTests() {
        assertThat(pages().flatMap(page -> matches(page, "(?s)```yaml\n(.*?)```"))
                        .filter(yaml -> yaml.matches("(?s)(.*\n)?parser:.*")))
                .hasSizeGreaterThan(10)
                .allSatisfy(yaml -> assertThat(TestRunner.failures(Parsed.compile(yaml)))
                        .as(yaml)
                        .isEmpty());
    }

    @Test
    void everyLinkLeadsSomewhere() {
        assertThat(pages())
                .allSatisfy(page -> assertThat(matches(page, "]\\((?!http)([\\w./#-]+)\\)"))
                        .allSatisfy(link -> {
                            String[] parts = link.split("#");
                            Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                            assertThat(target).exists();
                            if (parts.length > 1) {
                                assertThat(matches(target, "(?m)^#+ (.*)")
                                                .map(title -> title.toLowerCase(Locale.ROOT)
                                                        .replaceAll("[^\\w -]", "")
                                                        .replace(' ', '-')))
                                        .as(link)
                                        .contains(parts[1]);
                            }
                        }));
    }
}
