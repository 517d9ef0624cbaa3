package io.logmill.api;

import org.jspecify.annotations.Nullable;

/** Parses one record at a time on one thread. {@link #parse} and {@link #nextRow} are hot: they should not allocate. */
public interface RecordParser {
    enum Result {
        /** The fields hold a row. */
        ROW,
        /** The record does not fit, or has no further row. */
        NONE,
        /** The record is not data: a header, for instance. */
        SKIPPED,
        /** The parser gave up, having done as much work as one record may cost. */
        LIMIT
    }

    /**
     * Called before the first record of each request, Kafka message or file.
     *
     * @param headerLine an earlier {@link #headerLine} that still applies
     */
    default void beginMessage(@Nullable String headerLine) {}

    /** Reads the first row of a record, which is valid UTF-8 unless the parser {@link Parser#readsBinary}. */
    Result parse(byte[] text, int start, int end, Fields fields);

    /** Reads a further row of the same record. */
    default Result nextRow(Fields fields) {
        return Result.NONE;
    }

    /** Why the last result was {@code NONE} or {@code LIMIT}, as a sentence for the dead letter. */
    String explain();

    /** Why the last row lacks a field. */
    default String explainMissing(int field) {
        return "the record has no such field";
    }

    /** Which pattern gave the last row, from 0. */
    default int matchedPattern() {
        return 0;
    }

    /** The header that gives the current message's records their meaning, if there is one. */
    default @Nullable String headerLine() {
        return null;
    }
}
