package io.logmill.parse;

import io.logmill.api.FieldReference;
import io.logmill.api.Fields;
import io.logmill.api.Parser;
import io.logmill.api.RecordParser;
import io.logmill.config.ParserDefinition;
import io.logmill.config.ParserDefinition.Match;
import io.logmill.regex.ByteMatcher;
import io.logmill.regex.Regex;
import io.logmill.row.Excerpt;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;

/** Takes a record's fields from the groups of the first pattern that matches it. */
final class RegexParser implements Parser {
    private final List<Regex> patterns;
    private final Match match;
    private final List<String> groupNames;
    private final int mostGroups;

    RegexParser(ParserDefinition.Patterns definition) {
        this.patterns = definition.patterns().stream()
                .map(pattern -> compile(pattern, definition))
                .toList();
        this.match = definition.match();
        this.groupNames = patterns.stream()
                .flatMap(regex -> regex.namedGroups().keySet().stream())
                .distinct()
                .toList();
        this.mostGroups = patterns.stream().mapToInt(Regex::groupCount).max().orElse(0);
    }

    private static Regex compile(ParserDefinition.PatternText pattern, ParserDefinition.Patterns options) {
        try {
            return Regex.compile(pattern.text(), options.caseInsensitive(), options.dotAll());
        } catch (PatternSyntaxException e) {
            int at = Math.max(0, Math.min(e.getIndex(), pattern.text().length()));
            throw pattern.location()
                    .error("the pattern " + Excerpt.quote(pattern.text()) + " is not valid: "
                            + e.getDescription() + ", at character " + (at + 1) + ". Correct it; the syntax is that of "
                            + "java.util.regex, and between single quotes a backslash is written once.");
        }
    }

    @Override
    public List<String> fieldNames() {
        return groupNames.isEmpty()
                ? IntStream.rangeClosed(1, mostGroups)
                        .mapToObj(n -> "group_" + n)
                        .toList()
                : groupNames;
    }

    @Override
    public boolean maySupply(FieldReference field) {
        return patterns.stream().anyMatch(regex -> groupOf(field, regex) >= 0);
    }

    /** Where no group has a name, groups fill the columns in order, as in Hive's RegexSerDe. */
    private int groupOf(FieldReference field, Regex regex) {
        int number = groupNames.isEmpty() && field.position() > 0 ? field.position() : field.number();
        if (number >= 0) {
            return number <= regex.groupCount() ? number : -1;
        }
        return regex.namedGroups().getOrDefault(field.name(), -1);
    }

    @Override
    public int patternCount() {
        return patterns.size();
    }

    @Override
    public RecordParser open(List<FieldReference> fields) {
        return new Session(fields);
    }

    private final class Session implements RecordParser {
        private final ByteMatcher[] matchers =
                patterns.stream().map(Regex::matcher).toArray(ByteMatcher[]::new);
        private final int[][] groupOfField;
        private int current;
        private ByteMatcher.Result last = ByteMatcher.Result.NO_MATCH;

        Session(List<FieldReference> fields) {
            this.groupOfField = patterns.stream()
                    .map(regex -> fields.stream()
                            .mapToInt(field -> groupOf(field, regex))
                            .toArray())
                    .toArray(int[][]::new);
        }

        @Override
        public Result parse(byte[] text, int start, int end, Fields fields) {
            fields.useText(text);
            for (current = 0; current < matchers.length; current++) {
                ByteMatcher matcher = matchers[current];
                matcher.reset(text, start, end);
                last = match == Match.WHOLE ? matcher.matchWhole() : matcher.findNext();
                // At a limit a later pattern is not tried: this one might have matched, with another result.
                if (last != ByteMatcher.Result.NO_MATCH) {
                    return report(fields);
                }
            }
            return Result.NONE;
        }

        @Override
        public Result nextRow(Fields fields) {
            if (match != Match.ALL) {
                return Result.NONE;
            }
            last = matchers[current].findNext();
            return last == ByteMatcher.Result.NO_MATCH ? Result.NONE : report(fields);
        }

        private Result report(Fields fields) {
            if (last != ByteMatcher.Result.MATCH) {
                return Result.LIMIT;
            }
            ByteMatcher matcher = matchers[current];
            int[] groups = groupOfField[current];
            for (int field = 0; field < groups.length; field++) {
                int start = groups[field] < 0 ? -1 : matcher.start(groups[field]);
                if (start < 0) {
                    fields.setNull(field);
                } else {
                    fields.set(field, start, matcher.end(groups[field]));
                }
            }
            return Result.ROW;
        }

        @Override
        public String explain() {
            return switch (last) {
                case STEP_LIMIT ->
                    "the pattern backtracked past the step limit on this record; "
                            + "avoid a repeat inside a repeat, make repeats possessive as in [a-z]++, or anchor it with ^ or \\b";
                case STACK_LIMIT ->
                    "the pattern overflowed the stack on this record; "
                            + "repeat a character class instead of a group, or make the repeat possessive, as in (?:a|b)*+";
                case MATCH, NO_MATCH ->
                    (matchers.length == 1 ? "the pattern does not match " : "no pattern matches ")
                            + (match == Match.WHOLE ? "the whole record" : "anywhere in the record");
            };
        }

        @Override
        public int matchedPattern() {
            return current;
        }
    }
}
