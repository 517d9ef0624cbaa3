package io.logmill.pipeline;

/** Takes out the escapes that web servers put before a quote or a backslash. Any other stays as it was logged. */
final class Unescaper {
    private byte[] text = new byte[0];

    /** Returns the length of the result, which is in {@link #text}. */
    int unescape(byte[] logged, int start, int end) {
        if (text.length < end - start) {
            text = new byte[2 * (end - start)];
        }
        int length = 0;
        for (int at = start; at < end; at++) {
            byte next = logged[at];
            if (next == '\\' && at + 1 < end && (logged[at + 1] == '"' || logged[at + 1] == '\\')) {
                next = logged[++at];
            } else if (next == '\\' && at + 3 < end && logged[at + 1] == 'x') {
                boolean isQuote = logged[at + 2] == '2' && logged[at + 3] == '2';
                if (isQuote || (logged[at + 2] == '5' && (logged[at + 3] | ' ') == 'c')) {
                    next = (byte) (isQuote ? '"' : '\\');
                    at += 3;
                }
            }
            text[length++] = next;
        }
        return length;
    }

    byte[] text() {
        return text;
    }
}
