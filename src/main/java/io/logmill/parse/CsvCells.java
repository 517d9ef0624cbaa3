package io.logmill.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The unquoted cells of one CSV record, in a buffer that the next record overwrites. */
final class CsvCells {
    static final byte QUOTE = '"';

    private final byte separator;
    private byte[] text = new byte[256];
    private int[] ends = new int[16];
    private int count;
    private int length;

    CsvCells(byte separator) {
        this.separator = separator;
    }

    /** Where the quote that opens the cell at {@code start} is, allowing for spaces before it; -1 if it has none. */
    static int openingQuote(byte[] record, int start, int end, byte separator) {
        int at = afterSpaces(record, start, end, separator);
        return at < end && record[at] == QUOTE ? at : -1;
    }

    static int afterSpaces(byte[] record, int start, int end, byte separator) {
        int at = start;
        while (at < end && record[at] == ' ' && separator != ' ') {
            at++;
        }
        return at;
    }

    /** Splits a record; returns null, or what is wrong with it. */
    @Nullable
    String split(byte[] record, int start, int end) {
        if (text.length < end - start) {
            text = new byte[2 * (end - start)];
        }
        count = 0;
        length = 0;
        for (int at = start; at <= end; at++) {
            int quote = openingQuote(record, at, end, separator);
            if (quote >= 0) {
                at = copyQuoted(record, quote + 1, end);
                if (at < 0) {
                    return "the double quote that opens field " + (count + 1) + " is never closed";
                }
                at = afterSpaces(record, at, end, separator);
                if (at < end && record[at] != separator) {
                    return "field " + (count + 1) + " goes on after its closing quote; check fields-terminated-by, "
                            + "and double each quote inside a quoted value";
                }
            } else {
                for (; at < end && record[at] != separator; at++) {
                    if (record[at] == '\r') {
                        return "field " + (count + 1)
                                + " holds a carriage return outside quotes; end lines with LF or CRLF";
                    }
                    text[length++] = record[at];
                }
            }
            if (count == ends.length) {
                ends = Arrays.copyOf(ends, 2 * count);
            }
            ends[count++] = length;
        }
        return null;
    }

    /** Returns the position after the closing quote, or -1. */
    private int copyQuoted(byte[] record, int start, int end) {
        for (int at = start; at < end; at++) {
            if (record[at] == QUOTE && (++at == end || record[at] != QUOTE)) {
                return at;
            }
            text[length++] = record[at];
        }
        return -1;
    }

    int count() {
        return count;
    }

    int countUpToLastFilled() {
        int filled = count;
        while (filled > 0 && start(filled - 1) == end(filled - 1)) {
            filled--;
        }
        return filled;
    }

    byte[] text() {
        return text;
    }

    int start(int cell) {
        return cell == 0 ? 0 : ends[cell - 1];
    }

    int end(int cell) {
        return ends[cell];
    }

    String toString(int cell) {
        return new String(text, start(cell), end(cell) - start(cell), UTF_8);
    }
}
