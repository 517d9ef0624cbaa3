package io.logmill.transform.builtin;

import com.google.common.base.CharMatcher;

/** Predicts the size of what {@code regexp_replace} gives. */
public final class RegexpReplacement {
    private static final CharMatcher REFERENCE = CharMatcher.is('$');

    private RegexpReplacement() {}

    /** Takes each group for as long as its whole match. It searches the text only if the worst case would not fit. */
    public static long size(String text, String pattern, String replacement, long room) {
        long references = REFERENCE.countIn(replacement);
        long worst = (text.length() + 1L) * (1 + replacement.length() + references);
        if (worst <= room) {
            return worst;
        }
        long size = text.length();
        com.google.re2j.Matcher matcher = TextFunctions.matcher(pattern, text);
        while (size <= room && matcher.find()) {
            size += replacement.length() + (references - 1) * (matcher.end() - matcher.start());
        }
        return size;
    }
}
