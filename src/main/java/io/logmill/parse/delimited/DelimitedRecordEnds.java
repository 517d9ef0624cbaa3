package io.logmill.parse.delimited;

import io.logmill.api.RecordEnds;
import io.logmill.config.format.Delimiters;
import io.logmill.row.ByteSet;
import io.logmill.row.Bytes;

/**
 * Lets an enclosed or escaped value span lines. When a quote is not closed properly, the record is just its first line,
 * so that one stray quote costs one record rather than all that follow.
 */
public final class DelimitedRecordEnds implements RecordEnds {
    /** Without this bound, lines that each close one quote and open another would cost quadratic time. */
    private static final int MAX_VALUES_ACROSS_LINES = 100;

    private final Delimiters delimiters;
    private final boolean keepsCarriageReturns;
    private final int enclose;
    private final int escape;
    private final ByteSet enclosedStops;

    public DelimitedRecordEnds(Delimiters delimiters, boolean keepsCarriageReturns) {
        this.delimiters = delimiters;
        this.keepsCarriageReturns = keepsCarriageReturns || delimiters.line() != '\n';
        this.enclose = delimiters.enclose();
        this.escape = delimiters.distinctEscape();
        this.enclosedStops = new ByteSet(enclose, escape);
    }

    @Override
    public byte terminator() {
        return (byte) delimiters.line();
    }

    @Override
    public int trim(byte[] data, int start, int end) {
        int trimmed = keepsCarriageReturns ? end : RecordEnds.super.trim(data, start, end);
        int escapes = 0;
        while (trimmed < end
                && escape != Delimiters.NONE
                && trimmed - escapes > start
                && data[trimmed - escapes - 1] == escape) {
            escapes++;
        }
        return escapes % 2 == 1 ? end : trimmed;
    }

    @Override
    public int find(byte[] data, int start, int limit, byte lineBreak, boolean exhausted) {
        int firstBreak = Bytes.indexOf(data, start, limit, lineBreak);
        boolean isHive = delimiters.style() == Delimiters.Style.HIVE;
        if (firstBreak < 0
                || (enclose == Delimiters.NONE && (isHive || escape == Delimiters.NONE))
                || isSurelyClosed(data, start, firstBreak)) {
            return firstBreak;
        }
        int valuesAcrossLines = 0;
        int lineEnd = firstBreak;
        int plainFrom = start;
        for (int at = enclosedStops.find(data, start, lineEnd);
                at < lineEnd;
                at = enclosedStops.find(data, at, lineEnd)) {
            if (data[at] == escape) {
                at += 2;
                plainFrom = at;
            } else if (!opensValue(data, start, plainFrom, at)) {
                at++;
            } else {
                at = closingQuote(data, at + 1, limit) + 1;
                if (at > limit) {
                    return exhausted ? firstBreak : -1;
                }
                at = DelimitedCells.afterPadding(delimiters, data, at, limit);
                if ((at > lineEnd && ++valuesAcrossLines > MAX_VALUES_ACROSS_LINES)
                        || (at < limit
                                && data[at] != delimiters.field()
                                && data[at] != lineBreak
                                && data[at] != '\r')) {
                    return firstBreak;
                }
            }
            if (at > lineEnd) {
                int next = at < limit ? Bytes.indexOf(data, at, limit, lineBreak) : -1;
                lineEnd = next < 0 ? limit : next;
            }
        }
        return lineEnd < limit ? lineEnd : -1;
    }

    /**
     * Tells from a line's last encloser alone that no value is open at its end, which spares most lines a search through their values.
     * An encloser that follows ordinary text cannot open a value, and is not the second of a doubled pair.
     */
    private boolean isSurelyClosed(byte[] data, int start, int lineEnd) {
        if (escape != Delimiters.NONE || data[lineEnd] == ' ') {
            return false;
        }
        int last = Bytes.lastIndexOf(data, start, lineEnd, (byte) enclose);
        return last < 0
                || (last > start
                        && data[last - 1] != enclose
                        && data[last - 1] != ' '
                        && data[last - 1] != delimiters.field());
    }

    /** Whether each enclosed value of a record is closed properly, and its last escape has something to escape. */
    boolean isSound(byte[] data, int start, int end) {
        int plainFrom = start;
        for (int at = enclosedStops.find(data, start, end); at < end; at = enclosedStops.find(data, at, end)) {
            if (data[at] == escape) {
                at += 2;
                plainFrom = at;
            } else if (opensValue(data, start, plainFrom, at)) {
                at = DelimitedCells.afterPadding(delimiters, data, closingQuote(data, at + 1, end) + 1, end);
                if (at < end && data[at] != delimiters.field()) {
                    return false;
                }
            } else {
                at++;
            }
            if (at > end) {
                return false;
            }
        }
        return true;
    }

    /** Whether only padding lies between an encloser and the start of its field. No escape lies after {@code plainFrom}. */
    private boolean opensValue(byte[] data, int start, int plainFrom, int encloser) {
        int at = encloser;
        while (at > plainFrom && DelimitedCells.afterPadding(delimiters, data, at - 1, at) == at) {
            at--;
        }
        return at == start || (at > plainFrom && data[at - 1] == delimiters.field());
    }

    /** Returns the limit if there is none. */
    private int closingQuote(byte[] data, int start, int limit) {
        int at = enclosedStops.find(data, start, limit);
        while (at < limit
                && (data[at] != enclose
                        || (delimiters.doublesEncloser() && at + 1 < limit && data[at + 1] == enclose))) {
            at = enclosedStops.find(data, at + 2, limit);
        }
        return at;
    }
}
