package io.logmill.pipeline;

import java.util.Locale;

/** What became of a record. Each record has exactly one outcome. */
public enum Outcome {
    MATCHED,
    /** The record fitted no pattern, and the policy is not {@code reject}. */
    UNMATCHED,
    /** The record was refused, for any reason. */
    REJECTED,
    /** The record is not data: a blank line, a header or a tombstone. */
    SKIPPED;

    public String code() {
        return name().toLowerCase(Locale.ROOT);
    }
}
