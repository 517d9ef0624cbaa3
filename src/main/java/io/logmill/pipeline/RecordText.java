package io.logmill.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.row.Bytes;
import io.logmill.row.RecordBatch;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Holds the current record as valid UTF-8. A record that is already valid UTF-8 is not copied. */
final class RecordText {
    private byte[] bytes = new byte[0];
    private int start;
    private int end;
    private @Nullable RecordBatch checked;
    private boolean isAllAscii;

    private final boolean givesHints;

    RecordText(boolean givesHints) {
        this.givesHints = givesHints;
    }

    /** Loads a record, with U+FFFD for whatever is invalid; returns whether all of it was valid. */
    boolean load(RecordBatch records, int record) throws IOException {
        if (bytes != records.data()) {
            bytes = records.data();
        }
        start = records.start(record);
        end = records.end(record);
        if (!records.equals(checked)) {
            checked = records;
            isAllAscii = Bytes.isAscii(
                    bytes,
                    records.start(0),
                    Math.max(end, records.end(records.size() - (records.hasOversized() ? 2 : 1))));
        }
        if (isAllAscii || Bytes.isAscii(bytes, start, end)) {
            return true;
        }
        RecordBatch.Source source = records.source(record);
        String text = new String(bytes, start, end - start, source.charset());
        boolean valid = text.indexOf('\uFFFD') < 0
                || (!source.decoded() && records.raw(record).isTextIn(source.charset()));
        if (!valid || !source.charset().equals(UTF_8)) {
            bytes = text.getBytes(UTF_8);
            start = 0;
            end = bytes.length;
        }
        return valid;
    }

    byte[] bytes() {
        return bytes;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    /** Suggests a cause other than the pattern for why the record does not fit. The result is empty if there is no likely cause. */
    String hint() {
        if (!givesHints) {
            return "";
        }
        if (Bytes.indexOf(bytes, start, end, (byte) 0) >= 0) {
            return "; it holds NUL bytes, so it may be UTF-16 (set charset) or compressed";
        }
        if (Bytes.indexOf(bytes, start, end, (byte) '\r') >= 0 && Bytes.indexOf(bytes, start, end, (byte) '\n') < 0) {
            return "; it holds a carriage return, which alone does not end a line";
        }
        if (start < end && (Bytes.isSpace(bytes[start]) || Bytes.isSpace(bytes[end - 1]))) {
            return "; note that it begins or ends with white space";
        }
        return "";
    }
}
