package io.logmill.regex;

import java.util.Map;
import java.util.regex.Pattern;

/** A compiled pattern, safe to share between threads. It means what it means in {@code java.util.regex}. */
public interface Regex {
    /**
     * Compiles a pattern whose group names may hold underscores.
     *
     * @param flags those of {@link Pattern}
     * @throws PatternSyntaxException with a position in the pattern as it was given
     */
    static Regex compile(String pattern, int flags) {
        JdkRegex specification = new JdkRegex(pattern, flags, "");
        try {
            return new CompiledRegex(specification, pattern, flags);
        } catch (UnsupportedPatternException e) {
            return new JdkRegex(pattern, flags, String.valueOf(e.getMessage()));
        }
    }

    int groupCount();

    /** The number of each named group, in the pattern's order. */
    Map<String, Integer> namedGroups();

    ByteMatcher matcher();

    /** Which engine runs it, and why if that is not the compiled one. */
    String engine();
}
