package io.logmill.regex;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Finds a pattern's named groups, and swaps each name that the JDK would refuse for one of the same length, so that
 * positions in the JDK's error messages still hold.
 */
final class GroupNames {
    private static final Pattern NAME = Pattern.compile("([A-Za-z_][A-Za-z0-9_]*)>");
    private static final Pattern FLAGS = Pattern.compile("\\(\\?([a-zA-Z]*)(?:-([a-zA-Z]*))?([:)])");

    private final String source;
    private final StringBuilder rewritten;
    private final Map<String, Integer> numbers = new LinkedHashMap<>();
    private final Map<String, String> substitutes = new HashMap<>();

    /** Whether (?x) was on outside each open group: in that mode a comment may hold brackets. */
    private final Deque<Boolean> outerComments = new ArrayDeque<>();

    private boolean comments;
    private int groups;

    GroupNames(String source) {
        this.source = source;
        this.rewritten = new StringBuilder(source);
        int at = 0;
        while (at < source.length()) {
            at = switch (source.charAt(at)) {
                case '\\' -> source.startsWith("k<", at + 1) ? reference(at + 3) : afterEscape(at);
                case '[' -> afterClass(at);
                case '#' -> comments ? after("\n", at) : at + 1;
                case '(' -> openGroup(at);
                case ')' -> {
                    comments = outerComments.isEmpty() ? comments : outerComments.pop();
                    yield at + 1;
                }
                default -> at + 1;
            };
        }
    }

    String rewritten() {
        return rewritten.toString();
    }

    Map<String, Integer> numbers() {
        return numbers;
    }

    private int openGroup(int at) {
        Matcher flags = lookingAt(FLAGS, at);
        if (flags == null || flags.group(3).equals(":")) {
            outerComments.push(comments);
        }
        if (flags != null) {
            boolean switchedOff = flags.group(2) != null && flags.group(2).contains("x");
            comments = (comments || flags.group(1).contains("x")) && !switchedOff;
            return flags.end();
        }
        if (source.startsWith("(?P<", at)) {
            throw new PatternSyntaxException(
                    "Java writes a named group as (?<name>...), without the P", source, at + 2);
        }
        Matcher name = source.startsWith("(?<", at) ? lookingAt(NAME, at + 3) : null;
        if (name != null) {
            if (numbers.put(name.group(1), ++groups) != null) {
                throw new PatternSyntaxException("The group name " + name.group(1) + " is used twice", source, at + 3);
            }
            return substitute(name);
        }
        groups += source.startsWith("(?", at) ? 0 : 1;
        return at + 1;
    }

    private int reference(int at) {
        Matcher name = lookingAt(NAME, at);
        if (name != null && !numbers.containsKey(name.group(1))) {
            throw new PatternSyntaxException("No group named " + name.group(1) + " comes before this", source, at);
        }
        return name == null ? at : substitute(name);
    }

    private int substitute(Matcher name) {
        if (name.group(1).contains("_")) {
            rewritten.replace(name.start(1), name.end(1), substitutes.computeIfAbsent(name.group(1), this::unusedLike));
        }
        return name.end();
    }

    private String unusedLike(String name) {
        for (char filler = 'A'; filler <= 'Z'; filler++) {
            String candidate = name.replace('_', filler);
            if (!source.contains("<" + candidate + ">") && !substitutes.containsValue(candidate)) {
                return candidate;
            }
        }
        throw new PatternSyntaxException("Too many group names resemble " + name, source, -1);
    }

    private int afterEscape(int at) {
        if (source.startsWith("Q", at + 1)) {
            return after("\\E", at + 2);
        }
        return at + (source.startsWith("c", at + 1) ? 3 : 2);
    }

    private int afterClass(int open) {
        int at = source.startsWith("^", open + 1) ? open + 2 : open + 1;
        // A closing bracket that comes first is a member of the class.
        at += source.startsWith("]", at) ? 1 : 0;
        while (at < source.length() && source.charAt(at) != ']') {
            at = switch (source.charAt(at)) {
                case '\\' -> afterEscape(at);
                case '[' -> afterClass(at);
                default -> at + 1;
            };
        }
        return at + 1;
    }

    private int after(String terminator, int from) {
        int found = source.indexOf(terminator, from);
        return found < 0 ? source.length() : found + terminator.length();
    }

    private @Nullable Matcher lookingAt(Pattern pattern, int at) {
        Matcher matcher = pattern.matcher(source).region(at, source.length());
        return matcher.lookingAt() ? matcher : null;
    }
}
