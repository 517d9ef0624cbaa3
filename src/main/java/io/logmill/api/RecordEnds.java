package io.logmill.api;

import io.logmill.row.Bytes;

/** Finds the line break that ends a record, for formats whose records may span lines. */
public interface RecordEnds {
    RecordEnds AT_EVERY_LINE =
            (data, start, limit, lineBreak, exhausted) -> Bytes.indexOf(data, start, limit, lineBreak);

    /**
     * Returns the position of the line break that ends the record at {@code start}, or -1 if there is none before {@code limit}.
     *
     * @param exhausted whether the record cannot go past {@code limit}, because the text ends there or the record would be too
     *     large
     */
    int find(byte[] data, int start, int limit, byte lineBreak, boolean exhausted);

    default byte terminator() {
        return '\n';
    }

    /** Returns the end of a record without the carriage return of a CRLF. */
    default int trim(byte[] data, int start, int end) {
        return end > start && data[end - 1] == '\r' ? end - 1 : end;
    }
}
