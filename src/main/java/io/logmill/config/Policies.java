package io.logmill.config;

/** What happens to a record that does not fit. */
public record Policies(Unmatched unmatchedRow, Action badColumnValue, Action missingColumn, OnReject onReject) {
    public enum Action {
        REJECT,
        WARN,
        IGNORE
    }

    public enum Unmatched {
        REJECT,
        WARN,
        IGNORE,
        NULL_ROW
    }

    public enum OnReject {
        DEAD_LETTER,
        STOP
    }
}
