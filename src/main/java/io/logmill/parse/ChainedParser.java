package io.logmill.parse;

import io.logmill.api.FieldReference;
import io.logmill.api.Fields;
import io.logmill.api.Parser;
import io.logmill.api.RecordEnds;
import io.logmill.api.RecordParser;
import io.logmill.api.RecordParser.Result;
import io.logmill.config.parser.ParserDefinition;
import io.logmill.row.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a second parser on one field of the first. A column takes its field from the parser whose pattern names it. If both
 * patterns name it, or neither does, the second parser wins, and the first fills in where the second has no value.
 */
final class ChainedParser implements Parser {
    private final Parser outer;
    private final Parser inner;
    private final FieldReference source;
    private final boolean optional;

    ChainedParser(ParserDefinition.Chain definition) {
        this.outer = Parsers.create(definition.outer());
        this.inner = Parsers.create(definition.inner());
        this.source = new FieldReference(definition.field(), 0, true);
        this.optional = definition.optional();
        if (!outer.maySupply(source)) {
            throw definition
                    .location()
                    .error("the first parser has no field " + Excerpt.quote(source.name()) + ". Give 'from' "
                            + (outer.fieldNames().isEmpty()
                                    ? "the field's number."
                                    : "one of " + String.join(", ", outer.fieldNames()) + "."));
        }
    }

    @Override
    public List<String> fieldNames() {
        return Stream.concat(outer.fieldNames().stream(), inner.fieldNames().stream())
                .distinct()
                .toList();
    }

    @Override
    public boolean maySupply(FieldReference field) {
        return asksInner(field) || asksOuter(field);
    }

    private boolean asksInner(FieldReference field) {
        return inner.fieldNames().contains(field.name())
                || (field.number() < 0
                        && !outer.fieldNames().contains(field.name())
                        && inner.maySupply(at(field, field.position() > 0 ? 1 : 0)));
    }

    /** Only the second parser fills columns by position. */
    private boolean asksOuter(FieldReference field) {
        return (outer.fieldNames().contains(field.name()) || !inner.fieldNames().contains(field.name()))
                && outer.maySupply(at(field, 0));
    }

    private static FieldReference at(FieldReference field, int position) {
        return new FieldReference(field.name(), position, field.isText(), field.use());
    }

    @Override
    public int patternCount() {
        return outer.patternCount() > 0 ? outer.patternCount() : inner.patternCount();
    }

    @Override
    public List<String> engines() {
        return Stream.concat(outer.engines().stream(), inner.engines().stream()).toList();
    }

    @Override
    public boolean readsEmptyAsNull() {
        return outer.readsEmptyAsNull() || inner.readsEmptyAsNull();
    }

    @Override
    public RecordEnds recordEnds() {
        return outer.recordEnds();
    }

    @Override
    public Supplier<RecordParser> bind(List<FieldReference> fields) {
        List<FieldReference> ofOuter = new ArrayList<>(List.of(source));
        List<FieldReference> ofInner = new ArrayList<>();
        int[] outerPlaces = new int[fields.size()];
        int[] innerPlaces = new int[fields.size()];
        int position = 0;
        for (int i = 0; i < fields.size(); i++) {
            FieldReference field = fields.get(i);
            outerPlaces[i] = asksOuter(field) ? ofOuter.size() : -1;
            innerPlaces[i] = asksInner(field) ? ofInner.size() : -1;
            if (outerPlaces[i] >= 0) {
                ofOuter.add(at(field, 0));
            }
            if (innerPlaces[i] >= 0) {
                ofInner.add(at(field, field.position() > 0 ? ++position : 0));
            }
        }
        Supplier<RecordParser> first = outer.bind(ofOuter);
        Supplier<RecordParser> second = inner.bind(ofInner);
        return () -> new Session(
                new Half(first.get(), ofOuter.size(), outerPlaces),
                new Half(second.get(), ofInner.size(), innerPlaces),
                fields);
    }

    /** One of the two parsers, and where each of the chain's fields is among its own. */
    private static final class Half {
        final RecordParser parser;
        final Fields fields;
        final int[] places;
        boolean hasRow;

        Half(RecordParser parser, int fieldCount, int[] places) {
            this.parser = parser;
            this.fields = new Fields(fieldCount);
            this.places = places;
        }

        boolean has(int field) {
            return hasRow && places[field] >= 0 && !fields.isMissing(places[field]);
        }

        boolean hasValue(int field) {
            return has(field) && !fields.isNull(places[field]);
        }
    }

    private final class Session implements RecordParser {
        private final Half first;
        private final Half second;
        private final List<FieldReference> wanted;
        private final boolean isSourceRead;
        private final FieldText values = new FieldText();

        Session(Half first, Half second, List<FieldReference> wanted) {
            this.wanted = wanted;
            this.isSourceRead = wanted.stream()
                    .anyMatch(field -> field.use() != FieldReference.Use.FILTER
                            && field.name().equals(source.name()));
            this.first = first;
            this.second = second;
        }

        @Override
        public void beginMessage(@Nullable String headerLine) {
            first.parser.beginMessage(headerLine);
        }

        @Override
        public Result parse(byte[] text, int start, int end, Fields fields) {
            Result result = first.parser.parse(text, start, end, first.fields);
            first.hasRow = result == Result.ROW;
            second.hasRow = false;
            if (!first.hasRow) {
                return result;
            } else if (first.fields.isMissing(0) && !optional) {
                return Result.NONE;
            } else if (!first.fields.isMissing(0) && !first.fields.isNull(0)) {
                result = second.parser.parse(
                        first.fields.text(), first.fields.start(0), first.fields.end(0), second.fields);
                second.hasRow = result == Result.ROW;
                if (result == Result.LIMIT || (result == Result.NONE && !optional)) {
                    return result;
                }
            }
            return merge(fields);
        }

        @Override
        public Result nextRow(Fields fields) {
            Result result = second.hasRow ? second.parser.nextRow(second.fields) : Result.NONE;
            return result == Result.ROW ? merge(fields) : result;
        }

        private Result merge(Fields fields) {
            values.clear();
            for (int field = 0; field < first.places.length; field++) {
                Half giver = second.hasValue(field) ? second : first;
                if (wanted.get(field).use() == FieldReference.Use.REST) {
                    int from = values.size();
                    values.append((byte) '{');
                    appendEntries(first, field);
                    appendEntries(second, field);
                    if (!second.hasRow && !isSourceRead && first.fields.hasText(0)) {
                        appendSource();
                    }
                    values.append((byte) '}');
                    fields.set(field, from, values.size());
                } else if (giver.hasValue(field)) {
                    int from = values.size();
                    int place = giver.places[field];
                    values.append(giver.fields.text(), giver.fields.start(place), giver.fields.end(place));
                    fields.set(field, from, values.size());
                } else if (first.has(field) || second.has(field) || (second.places[field] >= 0 && !second.hasRow)) {
                    fields.setNull(field);
                } else {
                    fields.setMissing(field);
                }
            }
            fields.useText(values.bytes());
            return Result.ROW;
        }

        /** The text that an optional second parser could not read would otherwise be stored nowhere. */
        private void appendSource() {
            values.beginEntry(source.name());
            values.appendQuoted(first.fields.text(), first.fields.start(0), first.fields.end(0));
        }

        /** Appends what stands between the braces of one parser's unread keys. */
        private void appendEntries(Half half, int field) {
            int place = half.places[field];
            if (half.hasValue(field) && half.fields.end(place) - half.fields.start(place) > 2) {
                values.beginMember();
                values.append(half.fields.text(), half.fields.start(place) + 1, half.fields.end(place) - 1);
            }
        }

        @Override
        public String explain() {
            if (!first.hasRow) {
                return first.parser.explain();
            }
            return first.fields.isMissing(0)
                    ? "the record has no field " + Excerpt.quote(source.name()) + " for the second parser"
                    : "in the field " + source.name() + ", " + second.parser.explain();
        }

        @Override
        public String explainMissing(int field) {
            Half asked = second.places[field] >= 0 ? second : first;
            return asked.parser.explainMissing(asked.places[field]);
        }

        @Override
        public int matchedPattern() {
            return outer.patternCount() > 0 || !second.hasRow
                    ? first.parser.matchedPattern()
                    : second.parser.matchedPattern();
        }

        @Override
        public @Nullable String headerLine() {
            return first.parser.headerLine();
        }
    }
}
