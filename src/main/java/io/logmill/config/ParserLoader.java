package io.logmill.config;

import java.util.List;

/** Reads a pipeline's {@code parser}. */
final class ParserLoader {
    private enum Type {
        REGEX,
        DELIMITED
    }

    private enum Style {
        CSV
    }

    private ParserLoader() {}

    static ParserDefinition read(YamlMap parser) {
        return switch (parser.keyword("type", Type.REGEX)) {
            case REGEX ->
                readPatterns(parser.allowing("type", "pattern", "patterns", "match", "case-insensitive", "dot-all"));
            case DELIMITED -> readDelimited(parser.allowing("type", "style", "fields-terminated-by", "header"));
        };
    }

    private static ParserDefinition readPatterns(YamlMap parser) {
        if (parser.find("pattern").isPresent() && parser.find("patterns").isPresent()) {
            throw parser.location()
                    .error("the parser has both 'pattern' and 'patterns'. Put them all under 'patterns'.");
        }
        List<YamlValue> patterns = parser.find("patterns")
                .map(YamlValue::items)
                .orElseGet(() -> List.of(parser.require("pattern", "'(?<level>\\w+) (?<message>.*)'")));
        return new ParserDefinition.Patterns(
                parser.location(),
                patterns.stream()
                        .map(value -> new ParserDefinition.PatternText(value.location(), value.text()))
                        .toList(),
                parser.keyword("match", ParserDefinition.Match.WHOLE),
                parser.bool("case-insensitive", false),
                parser.bool("dot-all", false));
    }

    private static ParserDefinition readDelimited(YamlMap parser) {
        parser.keyword("style", Style.CSV);
        return new ParserDefinition.Delimited(
                parser.location(),
                parser.find("fields-terminated-by")
                        .map(ParserLoader::readSeparator)
                        .orElse((byte) ','),
                parser.bool("header", false));
    }

    private static byte readSeparator(YamlValue value) {
        String text = value.text();
        if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
            return '\t';
        }
        if (text.matches("\\\\[01][0-7]{2}")) {
            text = Character.toString(Integer.parseInt(text.substring(1), 8));
        }
        if (!text.matches("[\\x00-\\x7F&&[^\"\\r\\n]]")) {
            throw value.invalid(
                    "Use one ASCII character other than a double quote or a line break, such as ';', '\\t' or '\\001'.");
        }
        return (byte) text.charAt(0);
    }
}
