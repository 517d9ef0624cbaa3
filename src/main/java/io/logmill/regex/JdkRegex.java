package io.logmill.regex;

import java.util.Collections;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A pattern that runs on {@code java.util.regex}. */
final class JdkRegex implements Regex {
    private final Pattern pattern;
    private final Map<String, Integer> namedGroups;

    private final String construct;

    /** {@code construct} is what keeps the pattern from being compiled. */
    JdkRegex(String source, int flags, String construct) {
        this.construct = construct;
        GroupNames names = new GroupNames(source);
        try {
            this.pattern = Pattern.compile(names.rewritten(), flags);
        } catch (PatternSyntaxException e) {
            throw new PatternSyntaxException(e.getDescription(), source, e.getIndex());
        }
        this.namedGroups = Collections.unmodifiableMap(names.numbers());
    }

    @Override
    public int groupCount() {
        return pattern.matcher("").groupCount();
    }

    @Override
    public Map<String, Integer> namedGroups() {
        return namedGroups;
    }

    @Override
    public ByteMatcher matcher() {
        return new JdkMatcher(pattern);
    }

    @Override
    public String engine() {
        return "java.util.regex, because the pattern has " + construct;
    }
}
