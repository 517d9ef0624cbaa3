package io.logmill.config;

import java.util.List;

/** A pipeline's {@code parser}. */
public sealed interface ParserDefinition {
    Location location();

    record Patterns(Location location, List<PatternText> patterns, Match match, boolean caseInsensitive, boolean dotAll)
            implements ParserDefinition {}

    record Delimited(Location location, byte separator, boolean header) implements ParserDefinition {}

    record PatternText(Location location, String text) {}

    enum Match {
        WHOLE,
        FIRST,
        ALL
    }
}
