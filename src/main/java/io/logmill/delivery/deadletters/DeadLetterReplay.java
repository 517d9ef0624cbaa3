package io.logmill.delivery.deadletters;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_DEFAULT;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.logmill.config.Policies;
import io.logmill.delivery.MeteredSink;
import io.logmill.delivery.SinkWriter;
import io.logmill.pipeline.LetterBatch;
import io.logmill.pipeline.Outcome;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.RowSelection;
import io.logmill.pipeline.Tally;
import io.logmill.row.DeadLetter;
import io.logmill.row.RowBatch;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs one sink's dead letters through the current pipeline, into that sink alone. The new rows are committed together with the
 * letters that still do not fit.
 */
public final class DeadLetterReplay implements DeadLetterRewrite.Handler {

    private final Pipeline pipeline;
    private final @Nullable RowSelection selection;
    private final DeadLetterQuery query;
    private final Runnable onLetter;
    private final RowBatch noRows;
    private final LetterBatch batch;
    private long records;
    private long rows;
    private long remaining;
    private long nullRows;
    private long skipped;
    private long filtered;
    private long duplicates;
    private long expired;

    /**
     * What a replay did in one sink. The counts after {@code remaining} are left out of replies when they are zero.
     *
     * @param remaining the records that are dead letters again
     * @param nullRows those of the rows that {@code unmatched-row: null-row} made
     * @param skipped the records that hold no data, such as a header line
     * @param filtered the rows that the pipeline's or the sink's filter dropped
     * @param duplicates the rows that the store already had
     * @param expired the rows that are older than the sink's retention
     */
    public record Result(
            String name,
            long records,
            long rows,
            long remaining,
            @JsonInclude(NON_DEFAULT) long nullRows,
            @JsonInclude(NON_DEFAULT) long skipped,
            @JsonInclude(NON_DEFAULT) long filtered,
            @JsonInclude(NON_DEFAULT) long duplicates,
            @JsonInclude(NON_DEFAULT) long expired) {}

    DeadLetterReplay(Pipeline pipeline, MeteredSink sink, DeadLetterQuery query, Runnable onLetter) {
        this.pipeline = pipeline;
        this.batch = new LetterBatch(pipeline.forReplay());
        this.selection = sink.selection();
        this.query = query;
        this.onLetter = onLetter;
        this.noRows = ParsedBatch.noRows(pipeline.schema());
    }

    /** Replays the letters that pass the query, and runs {@code onLetter} for each. The other letters of their files move to new files. */
    public static Result run(Pipeline pipeline, MeteredSink sink, DeadLetterQuery query, Runnable onLetter, Instant now)
            throws IOException {
        DeadLetterReplay replay = new DeadLetterReplay(pipeline, sink, query, onLetter);
        DeadLetterRewrite files = new DeadLetterRewrite(pipeline, sink, replay);
        // What does not fit again goes to the present hour of the sink's own folder, so that is listed before anything
        // is written.
        List<DeadLetterFolder> folders = DeadLetterFolder.of(pipeline, sink.sink());
        Map<DeadLetterFolder, List<DeadLetterFolder.Hour>> past = new LinkedHashMap<>();
        List<DeadLetterFile> recent = new ArrayList<>();
        for (DeadLetterFolder folder : folders) {
            List<DeadLetterFolder.Hour> hours = folder.hours();
            past.put(
                    folder,
                    hours.stream().filter(hour -> hour.end().isBefore(now)).toList());
            for (DeadLetterFolder.Hour hour : hours) {
                recent.addAll(hour.end().isBefore(now) ? List.of() : folder.filesIn(hour.path()));
            }
        }
        for (Map.Entry<DeadLetterFolder, List<DeadLetterFolder.Hour>> folder : past.entrySet()) {
            files.add(replay.wantedAmong(folder.getKey().flatFiles()));
            for (DeadLetterFolder.Hour hour : folder.getValue()) {
                files.add(replay.wantedAmong(folder.getKey().filesIn(hour.path())));
            }
        }
        files.add(replay.wantedAmong(recent));
        files.finishWaiting();
        for (Map.Entry<DeadLetterFolder, List<DeadLetterFolder.Hour>> folder : past.entrySet()) {
            for (DeadLetterFolder.Hour hour : folder.getValue()) {
                folder.getKey().removeIfEmpty(hour, now);
            }
        }
        return new Result(
                sink.name(),
                replay.records,
                replay.rows,
                replay.remaining,
                replay.nullRows,
                replay.skipped,
                replay.filtered,
                replay.duplicates,
                replay.expired);
    }

    private List<DeadLetterFile> wantedAmong(List<DeadLetterFile> files) throws IOException {
        List<DeadLetterFile> wanted = new ArrayList<>();
        for (DeadLetterFile file : files) {
            file.unlessGone(() -> {
                if (query.takesAll() || query.admitsAnyOf(file)) {
                    wanted.add(file);
                }
            });
        }
        return wanted;
    }

    @Override
    public void rewrite(DeadLetterFile file, SinkWriter writer) throws IOException {
        file.read(letter -> {
            if (query.admits(letter)) {
                add(letter, writer);
                onLetter.run();
            } else {
                writer.append(new ParsedBatch(noRows, List.of(letter), null));
                // The commit counts this letter too, although it was not replayed.
                remaining--;
            }
        });
        process(writer);
    }

    @Override
    public void committed(SinkWriter.Committed committed) {
        rows += committed.rows();
        remaining += committed.deadLetters();
        duplicates += committed.duplicates();
        expired += committed.expired();
    }

    private void add(DeadLetter letter, SinkWriter writer) throws IOException {
        if (batch.add(letter)) {
            process(writer);
        }
    }

    private void process(SinkWriter writer) throws IOException {
        Tally tally = batch.process(parsed -> {
            filtered += selection == null ? 0 : selection.apply(parsed).filteredOut();
            writer.append(parsed);
        });
        records += tally.records();
        nullRows += pipeline.definition().policies().unmatchedRow() == Policies.Unmatched.NULL_ROW
                ? tally.records(Outcome.UNMATCHED)
                : 0;
        // A record whose rows were all filtered out counts as skipped too.
        skipped += Math.max(0, tally.records(Outcome.SKIPPED) - tally.filteredRows());
        filtered += tally.filteredRows();
    }
}
