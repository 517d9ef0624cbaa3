package io.logmill.regex;

import java.util.Map;
import java.util.regex.Pattern;

/** A compiled pattern, safe to share between threads. It means what it means in {@code java.util.regex}. */
public interface Regex {
    /**
     * Compiles a pattern whose group names may hold underscores.
     *
     * @throws PatternSyntaxException with a position in the pattern as it was given
     */
    static Regex compile(String pattern, boolean caseInsensitive, boolean dotAll) {
        return new JdkRegex(pattern, (caseInsensitive ? Pattern.CASE_INSENSITIVE : 0) | (dotAll ? Pattern.DOTALL : 0));
    }

    int groupCount();

    /** The number of each named group, in the pattern's order. */
    Map<String, Integer> namedGroups();

    ByteMatcher matcher();
}
