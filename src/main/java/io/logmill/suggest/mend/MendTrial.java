package io.logmill.suggest.mend;

import io.logmill.pipeline.LetterBatch;
import io.logmill.pipeline.Outcome;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.Tally;
import io.logmill.row.DeadLetter;
import io.logmill.row.Excerpt;
import io.logmill.row.Message;
import io.logmill.row.Origin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs records through a mended pipeline, with its expressions and its filter, to show what the mend would do. */
public final class MendTrial {

    private static final int SHOWN_ROWS = 5;
    private static final int CELL_CHARACTERS = 300;

    private final LetterBatch batch;
    private final List<List<@Nullable String>> rows = new ArrayList<>();

    private long tried;
    private long recovered;

    /** {@code rows} holds the first few rows of the recovered letters. */
    public record Recovery(long tried, long recovered, List<List<@Nullable String>> rows) {}

    /** Of the {@code tried} records that give rows today, {@code changed} would give other rows. */
    public record Comparison(int tried, int changed) {}

    public MendTrial(Pipeline mended) {
        this.batch = new LetterBatch(mended.forReplay());
    }

    public void add(DeadLetter letter) throws IOException {
        if (batch.add(letter)) {
            process();
        }
    }

    public Recovery finish() throws IOException {
        process();
        return new Recovery(tried, recovered, rows);
    }

    private void process() throws IOException {
        Tally tally = batch.process(parsed -> {
            for (int row = 0; row < parsed.rows().size() && rows.size() < SHOWN_ROWS; row++) {
                List<@Nullable String> cells = parsed.rows().texts(row);
                cells.replaceAll(cell -> cell == null ? null : Excerpt.of(cell, CELL_CHARACTERS));
                rows.add(cells);
            }
        });
        tried += tally.records();
        recovered += tally.records() - tally.records(Outcome.UNMATCHED) - tally.records(Outcome.REJECTED);
    }

    public static Comparison compare(Pipeline running, Pipeline mended, List<Message> records) throws IOException {
        Map<Long, List<List<@Nullable String>>> before = rowsOf(running, records);
        Map<Long, List<List<@Nullable String>>> after = rowsOf(mended, records);
        return new Comparison(before.size(), (int) before.keySet().stream()
                .filter(place -> !Objects.equals(before.get(place), after.get(place)))
                .count());
    }

    /** By each record's place in the list. */
    private static Map<Long, List<List<@Nullable String>>> rowsOf(Pipeline pipeline, List<Message> records)
            throws IOException {
        List<Message> numbered = new ArrayList<>();
        for (Message record : records) {
            Origin origin = record.origin();
            numbered.add(new Message(
                    new Origin(
                            origin.stream(), numbered.size(), origin.receivedMicros(), origin.key(), origin.headers()),
                    record.payload(),
                    record.format(),
                    record.charset(),
                    record.part()));
        }
        Map<Long, List<List<@Nullable String>>> found = new HashMap<>();
        pipeline.process(numbered, parsed -> Draft.addByOffset(parsed.rows(), found));
        return found;
    }
}
