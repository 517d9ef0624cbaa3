package io.logmill.pipeline;

import io.logmill.row.DeadLetter;
import io.logmill.row.Reason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The counts of one run of a pipeline, with its first few problems. */
public final class Tally {
    public static final int KEPT_HEADERS = 100;

    private static final int KEPT_DEAD_LETTERS = 10;

    private final long[] outcomes = new long[Outcome.values().length];
    private final long[] reasons = new long[Reason.values().length];
    private final long[] patternMatches;
    private final long[] badValues;
    private final List<DeadLetter> firstDeadLetters = new ArrayList<>();
    private long rows;
    private long invalidText;
    private long filteredRows;
    private long filteredForNull;
    private final FieldWatch fields;
    private @Nullable DeadLetter firstRejected;
    private @Nullable String firstWarning;
    private @Nullable String latestWarning;
    private final NavigableMap<Long, String> headerLines = new TreeMap<>();

    Tally(int patterns, int columns, FieldWatch fields) {
        this.fields = fields;
        this.patternMatches = new long[Math.max(patterns, 1)];
        this.badValues = new long[columns];
    }

    @SuppressWarnings("EnumOrdinal") // The counts are in an array, because this runs for every record.
    void count(Outcome outcome, int rowsMade) {
        outcomes[outcome.ordinal()]++;
        rows += rowsMade;
    }

    @SuppressWarnings("EnumOrdinal")
    void count(Outcome outcome, DeadLetter letter) {
        count(outcome, 0);
        reasons[letter.reason().ordinal()]++;
        if (firstDeadLetters.size() < KEPT_DEAD_LETTERS) {
            firstDeadLetters.add(letter);
        }
        if (firstRejected == null && outcome == Outcome.REJECTED) {
            firstRejected = letter;
        }
    }

    void countRows(int made) {
        rows += made;
    }

    void countMatch(int pattern) {
        patternMatches[pattern]++;
    }

    void countBadValue(int column) {
        badValues[column]++;
    }

    void countFiltered(boolean gaveNull) {
        filteredRows++;
        filteredForNull += gaveNull ? 1 : 0;
    }

    void countInvalidText() {
        invalidText++;
    }

    void warn(long line, String warning) {
        latestWarning = warning;
        if (firstWarning == null) {
            firstWarning = "line " + line + ": " + warning;
        }
    }

    void noteHeader(long index, String line) {
        if (headerLines.size() < KEPT_HEADERS) {
            headerLines.put(index, line);
        }
    }

    /** The first {@link #KEPT_HEADERS} changes of the header line in a single message, by the index of their records. */
    public NavigableMap<Long, String> headerLines() {
        return Collections.unmodifiableNavigableMap(headerLines);
    }

    public long records() {
        return Arrays.stream(outcomes).sum();
    }

    @SuppressWarnings("EnumOrdinal")
    public long records(Outcome outcome) {
        return outcomes[outcome.ordinal()];
    }

    @SuppressWarnings("EnumOrdinal")
    public long deadLetters(Reason reason) {
        return reasons[reason.ordinal()];
    }

    public long rows() {
        return rows;
    }

    public long patternMatches(int pattern) {
        return patternMatches[pattern];
    }

    public long badValues(int column) {
        return badValues[column];
    }

    /** Records that held bytes which are not text in their charset. */
    public long invalidText() {
        return invalidText;
    }

    /** The rows that the pipeline's filter dropped. */
    public long filteredRows() {
        return filteredRows;
    }

    /** The dropped rows for which the filter gave NULL rather than false. */
    public long filteredForNull() {
        return filteredForNull;
    }

    public FieldWatch fields() {
        return fields;
    }

    public List<DeadLetter> firstDeadLetters() {
        return Collections.unmodifiableList(firstDeadLetters);
    }

    public @Nullable DeadLetter firstRejected() {
        return firstRejected;
    }

    /** The first bad or missing value that a {@code warn} policy let through. */
    public @Nullable String firstWarning() {
        return firstWarning;
    }

    /** Returns the latest value that a {@code warn} policy let through since the previous call. */
    public @Nullable String takeLatestWarning() {
        String warning = latestWarning;
        latestWarning = null;
        return warning;
    }
}
