package io.logmill.parse.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.config.format.Delimiters;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DelimitedRecordEndsTest {
    private static final String CHARACTERS = "aaaaaa,,\"\"\" ";

    @ParameterizedTest
    @EnumSource
    void aRecordGoesOnExactlyWhenItsLineLeavesAValueOpen(Delimiters.Style style) {
        Delimiters delimiters = new Delimiters(style, ',', '\n', '"', false, Delimiters.NONE, false, null, null, null);
        DelimitedRecordEnds ends = new DelimitedRecordEnds(delimiters, false);
        DelimitedCells cells = new DelimitedCells(delimiters);
        Random random = new Random(1);
        for (int round = 0; round < 30_000; round++) {
            String line = random.ints(random.nextInt(30), 0, CHARACTERS.length())
                    .mapToObj(at -> CHARACTERS.substring(at, at + 1))
                    .collect(Collectors.joining());
            byte[] bytes = (line + "\n").getBytes(UTF_8);
            boolean isOpen =
                    String.valueOf(cells.split(bytes, 0, line.length())).contains("never closed");

            assertThat(ends.find(bytes, 0, bytes.length, (byte) '\n', false))
                    .as("%s", line)
                    .isEqualTo(isOpen ? -1 : line.length());
        }
    }
}
