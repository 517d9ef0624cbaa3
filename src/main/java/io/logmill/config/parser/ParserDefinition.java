package io.logmill.config.parser;

import io.logmill.api.Parser;
import io.logmill.config.format.Delimiters;
import io.logmill.config.yaml.Location;
import io.logmill.config.yaml.YamlValue;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pipeline's {@code parser}. Grok patterns, log formats and presets are already translated here. */
public sealed interface ParserDefinition {
    Location location();

    /** Whether it takes a JSON object as its record. */
    default boolean readsJson() {
        return false;
    }

    /** Whether it reads the names of its fields from a record. */
    default boolean hasHeader() {
        return false;
    }

    /**
     * Regular expressions, tried in order.
     *
     * @param flags those of {@link Pattern}
     * @param emptyIsNull whether a group that took no text gives no value
     * @param ownFields if not empty, only these fields are columns by default, and a pipeline must ask for the others
     */
    record Patterns(
            Location location,
            List<PatternText> patterns,
            Match match,
            int flags,
            boolean emptyIsNull,
            Set<String> ownFields)
            implements ParserDefinition {
        public Patterns(Location location, List<PatternText> patterns, Match match, int flags, boolean emptyIsNull) {
            this(location, patterns, match, flags, emptyIsNull, Set.of());
        }

        Patterns followedBy(List<PatternText> further) {
            return new Patterns(
                    location,
                    Stream.concat(patterns.stream(), further.stream()).toList(),
                    match,
                    flags,
                    emptyIsNull,
                    ownFields);
        }

        Patterns withOwnFields(Set<String> fields) {
            return new Patterns(location, patterns, match, flags, emptyIsNull, fields);
        }
    }

    /**
     * Delimited text.
     *
     * @param keepsCarriageReturns whether the CR of a CRLF belongs to the last value, as in Sqoop
     * @param isSplit false if the whole record is the one field, which only {@code load} arranges
     */
    record Delimited(
            Location location,
            Delimiters delimiters,
            boolean header,
            boolean ignoresExtraFields,
            boolean keepsCarriageReturns,
            boolean isSplit)
            implements ParserDefinition {
        @Override
        public boolean hasHeader() {
            return header;
        }

        public Delimited unsplit() {
            return new Delimited(location, delimiters, header, ignoresExtraFields, keepsCarriageReturns, false);
        }
    }

    /** A parser that a plug-in made. */
    record Custom(Location location, Parser parser) implements ParserDefinition {}

    record Json(Location location, int maxDepth) implements ParserDefinition {
        @Override
        public boolean readsJson() {
            return true;
        }
    }

    /**
     * Pairs such as logfmt's.
     *
     * @param pairSeparator a single space stands for any white space
     * @param valuesHaveSpaces whether a value without quotes goes on until the next key
     * @param unescapes whether backslashes are also resolved in values without quotes
     */
    record KeyValue(
            Location location, String pairSeparator, String valueSeparator, boolean valuesHaveSpaces, boolean unescapes)
            implements ParserDefinition {}

    /**
     * A W3C extended log.
     *
     * @param usualFields lists of field names, for lines that come without a header
     */
    record W3c(Location location, List<String> usualFields) implements ParserDefinition {
        @Override
        public boolean hasHeader() {
            return true;
        }
    }

    /**
     * A second parser on one field of the first.
     *
     * @param optional whether a record still gives a row when that field does not fit
     */
    record Chain(Location location, ParserDefinition outer, String field, ParserDefinition inner, boolean optional)
            implements ParserDefinition {
        Chain withOuter(ParserDefinition other) {
            return new Chain(location, other, field, inner, optional);
        }

        @Override
        public boolean readsJson() {
            return outer.readsJson();
        }

        @Override
        public boolean hasHeader() {
            return outer.hasHeader();
        }
    }

    /**
     * One regular expression.
     *
     * @param captures what each group stands for if the pattern is a translation, and otherwise null
     */
    record PatternText(
            Location location, String text, @Nullable List<Capture> captures) {
        static PatternText of(YamlValue value) {
            return new PatternText(value.location(), value.text(), null);
        }
    }

    /**
     * A group of a translated pattern.
     *
     * @param label as the user wrote it
     */
    record Capture(String field, String label) {}

    enum Match {
        WHOLE,
        FIRST,
        ALL
    }
}
