package io.logmill.pipeline;

import java.util.Locale;

/** What became of a record. Each has exactly one. */
public enum Outcome {
    MATCHED,
    /** It fitted no pattern, and the policy is not {@code reject}. */
    UNMATCHED,
    /** It was refused, for any reason. */
    REJECTED,
    /** It is not data: a blank line, a header or a tombstone. */
    SKIPPED;

    public String code() {
        return name().toLowerCase(Locale.ROOT);
    }
}
