package io.logmill.regex;

/** Steps through valid UTF-8. */
final class Utf8 {
    private Utf8() {}

    /** The length of the character that begins with this byte. */
    static int length(byte first) {
        return first >= 0 ? 1 : Integer.numberOfLeadingZeros(~first << 24);
    }

    static boolean continues(byte value) {
        return (value & 0xC0) == 0x80;
    }

    static int characterAt(byte[] text, int at) {
        int length = length(text[at]);
        int character = length == 1 ? text[at] : text[at] & (0x7F >> length);
        for (int i = 1; i < length; i++) {
            character = character << 6 | (text[at + i] & 0x3F);
        }
        return character;
    }

    /** The position after {@code count} characters, or one past {@code end} if there are fewer. */
    static int afterCharacters(byte[] text, int from, int end, int count) {
        int at = from;
        for (int i = 0; i < count; i++) {
            if (at >= end) {
                return end + 1;
            }
            at += length(text[at]);
        }
        return at;
    }
}
