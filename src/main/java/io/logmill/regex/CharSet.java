package io.logmill.regex;

import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A set of characters. Its members are found by asking {@code java.util.regex}, so no class syntax is read twice. */
final class CharSet {
    /** Spellings that may tell one non-ASCII character from another. */
    private static final Pattern SELECTIVE = Pattern.compile("[^\\x00-\\x7F]|\\\\(?:[pPuhHvVN0]|x[^0-7])");

    private static final int UNICODE_FLAGS = Pattern.UNICODE_CASE | Pattern.UNICODE_CHARACTER_CLASS;
    private static final byte MEMBER = 1;
    private static final byte STRANGER = 2;

    /** Which of the characters beyond ASCII are members. */
    enum Wide {
        NONE,
        SOME,
        ALL
    }

    private final String source;
    private final Pattern pattern;
    private final Wide wide;
    private final byte[] table;

    /** Filled as characters are met. Threads may race, since they all write the same answer. */
    private byte @Nullable [] answers;

    private CharSet(String source, Pattern pattern, Wide wide, IntPredicate hasAscii) {
        this.source = source;
        this.pattern = pattern;
        this.wide = wide;
        this.table = new byte[256];
        for (int value = 0; value < table.length; value++) {
            table[value] = (byte) ((value < 0x80 ? hasAscii.test(value) : wide == Wide.ALL) ? 1 : 0);
        }
    }

    /** The set that a class, a class escape or a dot stands for. Throws {@link PatternSyntaxException}. */
    static CharSet of(String source, int flags) {
        Pattern pattern = Pattern.compile(source, flags);
        boolean selective = source.equals(".")
                ? (flags & (Pattern.DOTALL | Pattern.UNIX_LINES)) == 0
                : (flags & UNICODE_FLAGS) != 0 || SELECTIVE.matcher(source).find();
        Wide wide = selective ? Wide.SOME : matches(pattern, 0xE9) ? Wide.ALL : Wide.NONE;
        return new CharSet(source, pattern, wide, ascii -> matches(pattern, ascii));
    }

    /** One character, and its other cases if the flags say so. */
    static CharSet ofCharacter(int character, int flags) {
        CharSet set = of((character < 0x80 ? "\\x%02X" : "\\x{%X}").formatted(character), flags);
        return new CharSet("'" + Character.toString(character) + "'", set.pattern, set.wide, set::hasAscii);
    }

    private static boolean matches(Pattern pattern, int character) {
        return pattern.matcher(Character.toString(character)).matches();
    }

    /** The members that are not among these first characters. */
    CharSet without(Firsts firsts) {
        return new CharSet(
                source, pattern, firsts.hasWide() ? Wide.NONE : wide, ascii -> hasAscii(ascii) && !firsts.has(ascii));
    }

    boolean hasAscii(int character) {
        return table[character] != 0;
    }

    boolean hasOnlyLetters() {
        return wide == Wide.NONE
                && IntStream.range(0, 0x80).filter(this::hasAscii).allMatch(Character::isLetter);
    }

    Wide wide() {
        return wide;
    }

    /** For each byte, 1 if it is surely part of a member. It must not be changed. */
    byte[] table() {
        return table;
    }

    /** The position after the member at {@code at}, or -1 if there is none. */
    int after(byte[] text, int at, int end) {
        if (at >= end) {
            return -1;
        }
        return text[at] < 0 ? afterWide(text, at) : table[text[at]] != 0 ? at + 1 : -1;
    }

    int afterWide(byte[] text, int at) {
        boolean member = wide == Wide.ALL || (wide == Wide.SOME && hasWide(Utf8.characterAt(text, at)));
        return member ? at + Utf8.length(text[at]) : -1;
    }

    /** The position after as many members as there are, up to {@code most}. */
    int skip(byte[] text, int from, int end, int most) {
        int at = from;
        for (int count = 0; count < most; count++) {
            int next = after(text, at, end);
            if (next < 0) {
                break;
            }
            at = next;
        }
        return at;
    }

    private boolean hasWide(int character) {
        if (character > Character.MAX_VALUE) {
            return matches(pattern, character);
        }
        byte[] known = answers;
        if (known == null) {
            known = new byte[Character.MAX_VALUE + 1];
            answers = known;
        }
        if (known[character] == 0) {
            known[character] = matches(pattern, character) ? MEMBER : STRANGER;
        }
        return known[character] == MEMBER;
    }

    /** What a reader is told was expected. */
    String describe() {
        return switch (source) {
            case "\\d", "[0-9]" -> "a digit";
            case "\\s" -> "white space";
            case "\\S" -> "a character other than white space";
            case "\\w" -> "a letter, digit or '_'";
            case "." -> "a character";
            default -> source;
        };
    }
}
