package io.logmill.parse;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.testing.Parsed;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvParserTest {
    private static final String COLUMNS = "columns: [name, {name: n, type: int32}]\n";
    private static final String PLAIN = COLUMNS + "parser: {type: delimited}";
    private static final String WITH_HEADER = COLUMNS + "parser: {type: delimited, header: true}";

    @Test
    void crlfAndBlankLinesAreNotErrors() {
        Parsed parsed = Parsed.by(PLAIN, "oak,1\r\n\r\nelm,2");
        assertThat(parsed.rows()).containsExactly("oak|1", "elm|2");
        assertThat(parsed.outcomes()).containsExactly(2L, 0L, 0L, 1L);
    }

    @Test
    void quotesHoldSeparatorsQuotesAndLineBreaks() {
        Parsed parsed = Parsed.by(PLAIN, "\"a, \"\"b\"\"\r\nc\",5\n5\" disk, 6\n,\nbad,x\nlast,\n");
        assertThat(parsed.rows()).containsExactly("a, \"b\"\r\nc|5", "5\" disk|6", "last|null");
        assertThat(parsed.reasons()).containsExactly("5 bad_column_value");
    }

    @Test
    void aStrayQuoteCostsOneRecord() {
        Parsed parsed = Parsed.by(PLAIN, "\"oak,1\nelm,2\n\"ash\",3\n\"fir,4\nyew,5\n");
        assertThat(parsed.rows()).containsExactly("elm|2", "ash|3", "yew|5");
        assertThat(parsed.reasons()).containsExactly("1 unmatched_row", "4 unmatched_row");
        assertThat(parsed.firstMessage()).contains("never closed");
    }

    @ParameterizedTest
    @CsvSource({"';', ;", "\\t, '\t'", "|, |", "\\001, '\1'"})
    void theSeparatorCanBeChosen(String spelling, String separator) {
        assertThat(Parsed.by(
                                COLUMNS + "parser: {type: delimited, fields-terminated-by: '" + spelling + "'}",
                                "a,b" + separator + "1")
                        .rows())
                .containsExactly("a,b|1");
    }

    @Test
    void aHeaderNamesTheFieldsInAnyOrderAndCase() {
        Parsed parsed = Parsed.by(WITH_HEADER, "\uFEFF\"N\",other, Name\n1,x,oak\n\"N\",other, Name\n2,y,elm\n");
        assertThat(parsed.rows()).containsExactly("oak|1", "elm|2");
        assertThat(parsed.outcomes()).containsExactly(2L, 0L, 0L, 2L);
    }

    @Test
    void aTitleIsNotTakenForTheHeader() {
        Parsed parsed = Parsed.by(WITH_HEADER, "Trees of May\nname,n\noak,1\n");
        assertThat(parsed.rows()).containsExactly("oak|1");
        assertThat(parsed.firstMessage()).contains("names none of the columns");
    }

    @Test
    void tooFewOrTooManyFieldsAreNamed() {
        Parsed parsed = Parsed.by(PLAIN, "oak;1\nelm,2,3\nash,4,\n");
        assertThat(parsed.reasons()).containsExactly("1 missing_column", "2 unmatched_row");
        assertThat(parsed.firstMessage()).contains("split at ','", "only 1");
        assertThat(parsed.rows()).containsExactly("ash|4");
        assertThat(Parsed.by(WITH_HEADER, "name\noak").firstMessage()).contains("the header has no field 'n'");
    }

    @Test
    void whatAWriterQuotesIsReadBackAcrossBatchBoundaries() {
        Random random = new Random(3);
        StringBuilder file = new StringBuilder();
        List<String> expected = new ArrayList<>();
        for (int n = 0; n < 30_000; n++) {
            String value = random.ints(random.nextInt(60), 0, 8)
                    .mapToObj(i -> "ab ,\"\n\ré".substring(i, i + 1))
                    .collect(Collectors.joining());
            file.append('"')
                    .append(value.replace("\"", "\"\""))
                    .append("\",")
                    .append(n)
                    .append(n % 2 == 0 ? "\n" : "\r\n");
            expected.add(value + "|" + n);
        }
        assertThat(Parsed.by(PLAIN, file.toString()).rows()).isEqualTo(expected);
    }

    @Test
    void aRepeatedHeaderInAnotherOrderAppliesFromThereOn() {
        Parsed parsed = Parsed.by(WITH_HEADER, "name,n\noak,1\n\"N\",\"NAME\"\n2,elm\n");
        assertThat(parsed.rows()).containsExactly("oak|1", "elm|2");
        assertThat(parsed.deadLetters()).isEmpty();
    }

    @Test
    void aQuotedValueMaySpanThousandsOfLines() {
        assertThat(Parsed.by(PLAIN, "\"" + "\"\"x\"\",7\n".repeat(5_000) + "\",1")
                        .rows())
                .containsExactly("\"x\",7\n".repeat(5_000) + "|1");
    }
}
