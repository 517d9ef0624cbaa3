package io.logmill.regex;

/** A valid pattern that is left to {@code java.util.regex}. The message completes "the pattern has ...". */
final class UnsupportedPatternException extends RuntimeException {
    private static final long serialVersionUID = 1;

    UnsupportedPatternException(String construct) {
        super(construct, null, false, false);
    }
}
