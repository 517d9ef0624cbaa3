package io.logmill.api;

import java.util.List;
import java.util.function.Supplier;

/** Splits records into fields. It is immutable; the work is done by the {@link RecordParser}s that it opens. */
public interface Parser {
    /** The fields that become string columns when nothing else names the columns. The list is empty if the fields depend on the data. */
    List<String> fieldNames();

    /** False if no record can ever have this field. */
    boolean maySupply(FieldReference field);

    /** Prepares to fill the given fields, in their order. Each thread calls the returned supplier to get a parser of its own. */
    Supplier<RecordParser> bind(List<FieldReference> fields);

    /** The number of patterns that the parser tries in turn, or 0 if it has no patterns. */
    default int patternCount() {
        return 0;
    }

    /** Names the regex engine that runs each pattern. */
    default List<String> engines() {
        return List.of();
    }

    /** Whether an empty field counts as NULL instead of as a bad value. This applies to columns that are neither text nor binary. */
    default boolean readsEmptyAsNull() {
        return false;
    }

    /**
     * Whether a record of only white space is parsed instead of skipped, given its length and the number of fields that the
     * pipeline reads.
     */
    default boolean takesBlank(int length, int fieldCount) {
        return false;
    }

    /** Whether the parser takes each record's bytes undecoded. If it does, a whole message is one record by default. */
    default boolean readsBinary() {
        return false;
    }

    /** Tells line framing where this parser's records end. */
    default RecordEnds recordEnds() {
        return RecordEnds.AT_EVERY_LINE;
    }
}
