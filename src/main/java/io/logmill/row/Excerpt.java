package io.logmill.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Makes text from outside safe to put in a message or a log line: short, and free of control characters. */
public final class Excerpt {
    private static final int QUOTED_CHARACTERS = 60;

    private Excerpt() {}

    public static String quote(String text) {
        return "'" + of(text, QUOTED_CHARACTERS) + "'";
    }

    public static String quote(byte[] utf8, int start, int end) {
        return quote(utf8, start, end, QUOTED_CHARACTERS);
    }

    public static String quote(byte[] utf8, int start, int end, int maxCharacters) {
        return "'" + of(new String(utf8, start, Math.min(end - start, 4 * maxCharacters + 4), UTF_8), maxCharacters)
                + "'";
    }

    public static String of(String text, int maxCharacters) {
        StringBuilder safe = new StringBuilder();
        int at = 0;
        while (at < text.length() && safe.length() < maxCharacters) {
            int character = text.codePointAt(at);
            at += Character.charCount(character);
            switch (character) {
                case '\n' -> safe.append("\\n");
                case '\r' -> safe.append("\\r");
                case '\t' -> safe.append("\\t");
                default -> {
                    if (Character.isISOControl(character) || character == 0x2028 || character == 0x2029) {
                        safe.append("\\u").append(HexFormat.of().toHexDigits((char) character));
                    } else {
                        safe.appendCodePoint(character);
                    }
                }
            }
        }
        return at < text.length() ? safe + "..." : safe.toString();
    }
}
