package io.logmill.parse;

import io.logmill.api.RecordEnds;
import io.logmill.row.Bytes;

/**
 * Lets a quoted value span lines. When a quote is not closed properly, the record is just its first line, so that
 * one stray quote costs one record rather than all that follow.
 */
final class CsvRecordEnds implements RecordEnds {
    /** Without this bound, lines that each close one quote and open another would cost quadratic time. */
    private static final int MAX_VALUES_ACROSS_LINES = 100;

    private final byte separator;

    CsvRecordEnds(byte separator) {
        this.separator = separator;
    }

    @Override
    public int find(byte[] data, int start, int limit, byte lineBreak, boolean exhausted) {
        int firstBreak = Bytes.indexOf(data, start, limit, lineBreak);
        if (firstBreak < 0 || Bytes.indexOf(data, start, firstBreak, CsvCells.QUOTE) < 0) {
            return firstBreak;
        }
        int valuesAcrossLines = 0;
        for (int at = start; at < limit; at++) {
            int quote = CsvCells.openingQuote(data, at, limit, separator);
            if (quote >= 0) {
                for (at = quote + 1; ; at++) {
                    if (at >= limit) {
                        return exhausted ? firstBreak : -1;
                    }

                    if (data[at] == CsvCells.QUOTE && (++at == limit || data[at] != CsvCells.QUOTE)) {
                        break;
                    }
                }
                if (Bytes.indexOf(data, quote, at, lineBreak) >= 0 && ++valuesAcrossLines > MAX_VALUES_ACROSS_LINES) {
                    return firstBreak;
                }
                at = CsvCells.afterSpaces(data, at, limit, separator);
                if (at < limit && data[at] != separator && data[at] != lineBreak && data[at] != '\r') {
                    return firstBreak;
                }
            }
            while (at < limit && data[at] != separator) {
                if (data[at] == lineBreak) {
                    return at;
                }
                at++;
            }
        }
        return -1;
    }
}
