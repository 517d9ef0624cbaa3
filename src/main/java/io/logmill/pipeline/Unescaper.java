package io.logmill.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.logmill.config.ColumnDefinition;
import java.util.HexFormat;

/** Resolves the escapes that a web server has written. An unknown escape stays as it was logged. */
final class Unescaper {
    private static final String CONTROL_LETTERS = "bfnrt";
    private static final String CONTROLS = "\b\f\n\r\t";

    private final boolean isJson;
    private final String escaped;
    private byte[] text = new byte[0];

    Unescaper(ColumnDefinition.Escapes escapes) {
        this.isJson = escapes == ColumnDefinition.Escapes.JSON;
        this.escaped = escapes == ColumnDefinition.Escapes.SEPARATORS ? "\"\\|=,;" : "\"\\";
    }

    /** Returns the length of the result, which is in {@link #text}. */
    int unescape(byte[] logged, int start, int end) {
        if (text.length < end - start) {
            text = new byte[2 * (end - start)];
        }
        int length = 0;
        for (int at = start; at < end; at++) {
            byte next = logged[at];
            if (next == '\\' && at + 1 < end && escaped.indexOf(logged[at + 1]) >= 0) {
                next = logged[++at];
            } else if (next == '\\' && isJson && at + 1 < end && CONTROL_LETTERS.indexOf(logged[at + 1]) >= 0) {
                next = (byte) CONTROLS.charAt(CONTROL_LETTERS.indexOf(logged[++at]));
            } else if (next == '\\'
                    && isJson
                    && at + 5 < end
                    && new String(logged, at, 6, ISO_8859_1).matches("\\\\u00[0-7]\\p{XDigit}")) {
                next = (byte) HexFormat.fromHexDigits(new String(logged, at + 4, 2, ISO_8859_1));
                at += 5;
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
