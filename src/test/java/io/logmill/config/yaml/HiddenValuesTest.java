package io.logmill.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiddenValuesTest {
    private static final HiddenValues HIDDEN = HiddenValues.NONE
            .with("s3://lake/prod/secret", "${env:LAKE}")
            .with("prod", "${env:STAGE}")
            .with("left...right", "${env:DOTS}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            in s3://lake/prod/secret and prod | in ${env:LAKE} and ${env:STAGE}
            in s3://lake/prod/sec... and prod | in ${env:LAKE}... and ${env:STAGE}
            left...right                      | ${env:DOTS}
            left...ri...                      | ${env:DOTS}...
            a product, and so on...           | a product, and so on...
            s3:...                            | s3:...
            """)
    void wholeAndShortenedValuesAreHidden(String text, String shown) {
        assertThat(HIDDEN.hideIn(text)).isEqualTo(shown);
        assertThat(HIDDEN.hideIn(shown)).isEqualTo(shown);
    }
}
