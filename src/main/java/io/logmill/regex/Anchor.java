package io.logmill.regex;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;

/** A condition on a position, with the meaning that it has in {@code java.util.regex}. */
enum Anchor {
    BEGIN("the beginning of the record"),
    END("the end of the record"),
    BEFORE_FINAL_BREAK("the end of the record"),
    BEFORE_FINAL_LF("the end of the record"),
    LINE_BEGIN("the beginning of a line"),
    LINE_END("the end of a line"),
    LF_LINE_BEGIN("the beginning of a line"),
    LF_LINE_END("the end of a line"),
    BOUNDARY("the edge of a word"),
    NO_BOUNDARY("no edge of a word"),
    UNICODE_BOUNDARY("the edge of a word"),
    NO_UNICODE_BOUNDARY("no edge of a word");

    private static final byte[] WORD = CharSet.of("\\w", 0).table();
    private static final Pattern JDK_BOUNDARY = Pattern.compile("\\b");
    private static final Pattern JDK_UNICODE_BOUNDARY = Pattern.compile("\\b", Pattern.UNICODE_CHARACTER_CLASS);

    /** How far back the letter is sought that a run of combining marks belongs to. */
    private static final int MARKS_BYTES = 64;

    private final String description;

    Anchor(String description) {
        this.description = description;
    }

    String describe() {
        return description;
    }

    /** What can follow a position at which it holds. */
    Firsts firsts() {
        return switch (this) {
            case END -> Firsts.ONLY_END;
            case BEFORE_FINAL_BREAK, BEFORE_FINAL_LF, LINE_END, LF_LINE_END -> Firsts.LINE_ENDS;
            default -> Firsts.ANYTHING;
        };
    }

    boolean holds(byte[] text, int begin, int at, int end) {
        return switch (this) {
            case BEGIN -> at == begin;
            case END -> at == end;
            case BEFORE_FINAL_BREAK -> at + breakAt(text, begin, at, end) == end;
            case BEFORE_FINAL_LF -> at == end || (at == end - 1 && text[at] == '\n');
            case LINE_BEGIN -> at < end && (at == begin || followsBreak(text, at));
            case LINE_END -> at == end || breakAt(text, begin, at, end) > 0;
            case LF_LINE_BEGIN -> at < end && (at == begin || text[at - 1] == '\n');
            case LF_LINE_END -> at == end || text[at] == '\n';
            case BOUNDARY -> isBoundary(text, begin, at, end);
            case NO_BOUNDARY -> !isBoundary(text, begin, at, end);
            case UNICODE_BOUNDARY -> askJdk(JDK_UNICODE_BOUNDARY, text, begin, at, end);
            case NO_UNICODE_BOUNDARY -> !askJdk(JDK_UNICODE_BOUNDARY, text, begin, at, end);
        };
    }

    /** The length of the line break that begins here, or 0. None begins between CR and LF. */
    private static int breakAt(byte[] text, int begin, int at, int end) {
        if (at == end || (text[at] == '\n' && at > begin && text[at - 1] == '\r')) {
            return 0;
        }
        if (text[at] == '\r' && at + 1 < end && text[at + 1] == '\n') {
            return 2;
        }
        return isBreak(Utf8.characterAt(text, at)) ? Utf8.length(text[at]) : 0;
    }

    private static boolean followsBreak(byte[] text, int at) {
        int previous = at - 1;
        while (Utf8.continues(text[previous])) {
            previous--;
        }
        return isBreak(Utf8.characterAt(text, previous)) && !(text[previous] == '\r' && text[at] == '\n');
    }

    private static boolean isBreak(int character) {
        return character == '\n' || character == '\r' || character == 0x85 || (character | 1) == 0x2029;
    }

    static boolean isBoundary(byte[] text, int begin, int at, int end) {
        int before = at > begin ? text[at - 1] : ' ';
        int after = at < end ? text[at] : ' ';
        return (before | after) < 0 ? askJdk(JDK_BOUNDARY, text, begin, at, end) : WORD[before] != WORD[after];
    }

    /** Beyond ASCII, what counts as a word differs from one JDK to the next. */
    private static boolean askJdk(Pattern boundary, byte[] text, int begin, int at, int end) {
        int from = Math.max(begin, at - MARKS_BYTES);
        String before = new String(text, from, at - from, UTF_8);
        String after = at < end ? Character.toString(Utf8.characterAt(text, at)) : "";
        return boundary.matcher(before + after)
                .region(before.length(), before.length())
                .useTransparentBounds(true)
                .lookingAt();
    }
}
