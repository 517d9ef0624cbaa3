package io.logmill.api;

import java.util.List;
import java.util.function.Supplier;

/** Splits records into fields. It is immutable; the work is done by the {@link RecordParser}s that it opens. */
public interface Parser {
    /** The fields that become string columns when nothing else names the columns; empty if only data can tell. */
    List<String> fieldNames();

    /** False if no record can ever have this field. */
    boolean maySupply(FieldReference field);

    /** Prepares to fill the given fields, in their order. The result makes a parser for each thread that asks. */
    Supplier<RecordParser> bind(List<FieldReference> fields);

    /** How many patterns it tries in turn; 0 for a parser without patterns. */
    default int patternCount() {
        return 0;
    }

    /** For each pattern, what runs it. */
    default List<String> engines() {
        return List.of();
    }

    /** Whether an empty field is NULL in a column that is neither text nor binary, rather than a bad value. */
    default boolean readsEmptyAsNull() {
        return false;
    }

    /** Whether a record of nothing but white space is data, for a pipeline that reads so many fields. */
    default boolean takesBlank(int length, int fieldCount) {
        return false;
    }

    /** Whether it gets each record's bytes as they came, and by default a whole message as one record. */
    default boolean readsBinary() {
        return false;
    }

    /** Where its records end under line framing. */
    default RecordEnds recordEnds() {
        return RecordEnds.AT_EVERY_LINE;
    }
}
