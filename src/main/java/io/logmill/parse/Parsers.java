package io.logmill.parse;

import io.logmill.api.Parser;
import io.logmill.config.ParserDefinition;

/** Makes the parser that a pipeline file describes. */
public final class Parsers {
    private Parsers() {}

    public static Parser create(ParserDefinition definition) {
        if (definition instanceof ParserDefinition.Delimited delimited) {
            return new CsvParser(delimited);
        }
        return new RegexParser((ParserDefinition.Patterns) definition);
    }
}
