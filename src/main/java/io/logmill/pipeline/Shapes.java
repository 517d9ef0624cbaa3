package io.logmill.pipeline;

import java.util.regex.Pattern;

/** Reduces text to its punctuation and its kinds of characters, so that lines of one layout look alike. */
public final class Shapes {
    private static final Pattern RUN = Pattern.compile("(\\d+)|(\\p{L}[\\p{L}\\d]*)|\\s+");
    private static final int TELLING_LENGTH = 40;

    private Shapes() {}

    /** Returns the shape of the start of the text, because that is where a log line has its fields. */
    public static String of(String text) {
        String shape = RUN.matcher(text.substring(0, Math.min(text.length(), 8 * TELLING_LENGTH)))
                .replaceAll(run -> run.group(1) != null ? "9" : run.group(2) != null ? "a" : " ")
                .replaceAll("a(?: a)+", "a a");
        return shape.substring(0, Math.min(shape.length(), TELLING_LENGTH));
    }
}
