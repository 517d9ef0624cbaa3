package io.logmill.regex;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Parses a pattern that {@code java.util.regex} has accepted. Whatever it is unsure of, it leaves to the JDK. */
final class PatternReader {
    private static final Pattern QUOTED = Pattern.compile("\\\\Q(.*?)(?:\\\\E|\\z)|\\\\.", Pattern.DOTALL);
    private static final Pattern OPENING =
            Pattern.compile("\\((?:\\?(?:([=!>]|<[=!])|<(\\w+)>|([idmsuxU]*)(?:-([idmsuxU]*))?([:)])))?");
    private static final Pattern COUNT = Pattern.compile("[?*+]|\\{(\\d{1,9})(,(\\d{1,9})?)?}");
    private static final Pattern CLASS_ESCAPE = Pattern.compile("\\\\(?:[dDsSwWhHvV]|[pPN]\\{[^}]+}|[pP]\\w)");
    private static final Pattern CHARACTER_ESCAPE = Pattern.compile(
            "\\\\(?:x(\\p{XDigit}{2})|x\\{(\\p{XDigit}{1,6})}|u(\\p{XDigit}{4})|0([0-3][0-7]{2}|[0-7]{1,2})|([tnrfae])|([^a-zA-Z0-9]))");

    private final String source;
    private final Map<String, CharSet> sets = new HashMap<>();
    private int flags;
    private int at;
    private int groups;

    private PatternReader(String source, int flags) {
        this.source = QUOTED.matcher(source)
                .replaceAll(found ->
                        Matcher.quoteReplacement(found.group(1) == null ? found.group() : escape(found.group(1))));
        this.flags = flags;
    }

    /** Throws {@link UnsupportedPatternException} for what the compiled matcher does not cover. */
    static Node read(String source, int flags) {
        return new PatternReader(source, flags).readChoice();
    }

    private static String escape(String quoted) {
        return quoted.codePoints()
                .mapToObj(
                        character -> character < 0x80 ? "\\x%02X".formatted(character) : Character.toString(character))
                .collect(joining());
    }

    private Node readChoice() {
        int start = at;
        List<Node> branches = new ArrayList<>();
        do {
            branches.add(readSequence());
        } while (take('|'));
        return branches.size() == 1 ? branches.get(0) : new Node.Choice(branches, source.substring(start, at));
    }

    private Node readSequence() {
        List<Node> items = new ArrayList<>();
        for (skipComments();
                at < source.length() && source.charAt(at) != '|' && source.charAt(at) != ')';
                skipComments()) {
            Node atom = readAtom();
            Node item = atom == null ? null : readCount(atom);
            int last = items.size() - 1;
            if (item instanceof Node.Literal next && last >= 0 && items.get(last) instanceof Node.Literal previous) {
                items.set(last, new Node.Literal(previous.text() + next.text()));
            } else if (item != null) {
                items.add(item);
            }
        }
        return items.size() == 1 ? items.get(0) : new Node.Sequence(items);
    }

    /** Null for a group that only sets flags. */
    private @Nullable Node readAtom() {
        int character = source.codePointAt(at);
        if (character == '(') {
            return readGroup();
        }
        if (character == '[') {
            return readClass();
        }
        if (character == '\\') {
            return readEscape();
        }
        at += Character.charCount(character);
        return switch (character) {
            case '.' -> oneOf(".");
            case '^' ->
                new Node.At(has(Pattern.MULTILINE) ? byLines(Anchor.LINE_BEGIN, Anchor.LF_LINE_BEGIN) : Anchor.BEGIN);
            case '$' ->
                new Node.At(has(Pattern.MULTILINE) ? byLines(Anchor.LINE_END, Anchor.LF_LINE_END) : finalBreak());
            case '{', '?', '*', '+' -> throw new UnsupportedPatternException("an unusual repeat or flag");
            default -> character(character);
        };
    }

    private @Nullable Node readGroup() {
        int start = at;
        int outerFlags = flags;
        MatchResult opening = requireNonNull(take(OPENING));
        if (opening.group(5) != null) {
            flags = (flags | flagsOf(opening.group(3))) & ~flagsOf(requireNonNullElse(opening.group(4), ""));
            if (opening.group(5).equals(")")) {
                return null;
            }
        }
        String kind = opening.group(1);
        int number = kind == null && opening.group(5) == null ? ++groups : 0;
        Node body = readChoice();
        at++;
        flags = outerFlags;
        if (kind == null) {
            // The JDK repeats a capture in other ways when it is wrapped, so CaptureRules must see the wrapping.
            return number > 0
                    ? new Node.Group(number, body)
                    : body instanceof Node.Group ? new Node.Sequence(List.of(body)) : body;
        }
        return kind.equals(">")
                ? new Node.Atomic(body)
                : new Node.Look(body, kind.startsWith("<"), kind.endsWith("!"), source.substring(start, at));
    }

    private static int flagsOf(String letters) {
        return letters.chars()
                .map(letter -> switch (letter) {
                    case 'i' -> Pattern.CASE_INSENSITIVE;
                    case 'd' -> Pattern.UNIX_LINES;
                    case 'm' -> Pattern.MULTILINE;
                    case 's' -> Pattern.DOTALL;
                    case 'u' -> Pattern.UNICODE_CASE;
                    case 'x' -> Pattern.COMMENTS;
                    default -> Pattern.UNICODE_CHARACTER_CLASS | Pattern.UNICODE_CASE;
                })
                .reduce(0, (all, flag) -> all | flag);
    }

    /** A class ends at the first bracket up to which the JDK can compile it. */
    private Node readClass() {
        for (int close = source.indexOf(']', at); close >= 0; close = source.indexOf(']', close + 1)) {
            try {
                Node set = oneOf(source.substring(at, close + 1));
                at = close + 1;
                return set;
            } catch (PatternSyntaxException unclosed) {
                // This bracket is a member, or closes a nested class.
            }
        }
        throw new UnsupportedPatternException("an unusual character class");
    }

    private Node readEscape() {
        MatchResult set = take(CLASS_ESCAPE);
        if (set != null) {
            return oneOf(set.group());
        }
        MatchResult escape = take(CHARACTER_ESCAPE);
        if (escape != null) {
            return character(characterOf(escape));
        }
        char letter = source.charAt(at + 1);
        at += 2;
        boolean unicode = has(Pattern.UNICODE_CHARACTER_CLASS);
        return new Node.At(
                switch (letter) {
                    case 'A' -> Anchor.BEGIN;
                    case 'z' -> Anchor.END;
                    case 'Z' -> finalBreak();
                    case 'b' -> unicode ? Anchor.UNICODE_BOUNDARY : Anchor.BOUNDARY;
                    case 'B' -> unicode ? Anchor.NO_UNICODE_BOUNDARY : Anchor.NO_BOUNDARY;
                    default ->
                        throw new UnsupportedPatternException(
                                letter == 'k' || Character.isDigit(letter)
                                        ? "a back-reference"
                                        : "the escape \\" + letter);
                });
    }

    private static int characterOf(MatchResult escape) {
        for (int group = 1; group <= 4; group++) {
            if (escape.group(group) != null) {
                return Integer.parseInt(escape.group(group), group == 4 ? 8 : 16);
            }
        }
        return escape.group(5) == null
                ? escape.group(6).codePointAt(0)
                : "\t\n\r\f\007\033".charAt("tnrfae".indexOf(escape.group(5)));
    }

    private Node readCount(Node atom) {
        skipComments();
        MatchResult count = take(COUNT);
        if (count == null) {
            return atom instanceof Node.Sequence && atom.children().size() == 1
                    ? atom.children().get(0)
                    : atom;
        }
        int min = count.group().equals("+") ? 1 : 0;
        int max = count.group().equals("?") ? 1 : Node.UNBOUNDED;
        if (count.group(1) != null) {
            min = Integer.parseInt(count.group(1));
            max = count.group(2) == null ? min : count.group(3) == null ? max : Integer.parseInt(count.group(3));
        }
        skipComments();
        Node.Appetite appetite =
                take('?') ? Node.Appetite.LAZY : take('+') ? Node.Appetite.POSSESSIVE : Node.Appetite.GREEDY;
        Node body = atom instanceof Node.Literal literal
                        && literal.text().codePoints().count() == 1
                ? new Node.OneOf(CharSet.ofCharacter(literal.text().codePointAt(0), 0))
                : atom;
        return new Node.Repeat(body, min, max, appetite);
    }

    private Node character(int character) {
        if (Character.getType(character) == Character.SURROGATE) {
            throw new UnsupportedPatternException("half of a surrogate pair");
        }
        return has(Pattern.CASE_INSENSITIVE) && (character >= 0x80 || Character.isLetter(character))
                ? new Node.OneOf(
                        sets.computeIfAbsent(flags + "=" + character, key -> CharSet.ofCharacter(character, flags)))
                : new Node.Literal(Character.toString(character));
    }

    private Node oneOf(String text) {
        return new Node.OneOf(sets.computeIfAbsent(flags + " " + text, key -> CharSet.of(text, flags)));
    }

    private Anchor finalBreak() {
        return byLines(Anchor.BEFORE_FINAL_BREAK, Anchor.BEFORE_FINAL_LF);
    }

    private Anchor byLines(Anchor anyBreak, Anchor onlyLineFeed) {
        return has(Pattern.UNIX_LINES) ? onlyLineFeed : anyBreak;
    }

    private void skipComments() {
        String breaks = has(Pattern.UNIX_LINES) ? "\n" : "\n\r\u0085\u2028\u2029";
        boolean inComment = false;
        for (; has(Pattern.COMMENTS) && at < source.length(); at++) {
            char next = source.charAt(at);
            inComment = next == '#' || (inComment && breaks.indexOf(next) < 0);
            if (!inComment && " \t\n\013\f\r".indexOf(next) < 0) {
                return;
            }
        }
    }

    private boolean has(int flag) {
        return (flags & flag) != 0;
    }

    private boolean take(char wanted) {
        boolean found = at < source.length() && source.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private @Nullable MatchResult take(Pattern token) {
        Matcher matcher = token.matcher(source).region(at, source.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }
}
