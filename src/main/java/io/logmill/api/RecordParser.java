package io.logmill.api;

import org.jspecify.annotations.Nullable;

/** Parses one record at a time on one thread. {@link #parse} and {@link #nextRow} run for every row, so they should not allocate. */
public interface RecordParser {
    enum Result {
        /** The fields hold a row. */
        ROW,
        /** The record does not fit, or has no further row. */
        NONE,
        /** The record is not data: a header, for instance. */
        SKIPPED,
        /** The parser gave up because it reached its limit on the work for one record. */
        LIMIT
    }

    /**
     * Called before the first record of each request, Kafka message or file.
     *
     * @param headerLine a header that {@link #headerLine} returned earlier and that still applies, or null
     */
    default void beginMessage(@Nullable String headerLine) {}

    /** Reads the first row of a record, which is valid UTF-8 unless the parser {@link Parser#readsBinary}. */
    Result parse(byte[] text, int start, int end, Fields fields);

    /** Reads a further row of the same record. */
    default Result nextRow(Fields fields) {
        return Result.NONE;
    }

    /** Says why the last result was {@code NONE} or {@code LIMIT}. The sentence goes into the record's dead letter. */
    String explain();

    /** Why the last row lacks a field. */
    default String explainMissing(int field) {
        return "the record has no such field";
    }

    /** The index of the pattern that gave the last row, counted from 0. */
    default int matchedPattern() {
        return 0;
    }

    /** The header line that names the fields of the current message's records, or null if there is none. */
    default @Nullable String headerLine() {
        return null;
    }
}
