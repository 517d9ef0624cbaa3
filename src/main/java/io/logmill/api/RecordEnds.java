package io.logmill.api;

import io.logmill.row.Bytes;

/** Finds the line break that ends a record, for formats whose records may span lines. */
public interface RecordEnds {
    RecordEnds AT_EVERY_LINE =
            (data, start, limit, lineBreak, exhausted) -> Bytes.indexOf(data, start, limit, lineBreak);

    /**
     * The position of the line break that ends the record at {@code start}, or -1 if none before {@code limit} does.
     *
     * @param exhausted whether the record cannot reach past the limit, because the text or the size allowed ends there
     */
    int find(byte[] data, int start, int limit, byte lineBreak, boolean exhausted);

    default byte terminator() {
        return '\n';
    }

    /** Where a record ends once the carriage return of a CRLF is taken off. */
    default int trim(byte[] data, int start, int end) {
        return end > start && data[end - 1] == '\r' ? end - 1 : end;
    }
}
