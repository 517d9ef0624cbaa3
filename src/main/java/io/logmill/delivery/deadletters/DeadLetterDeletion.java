package io.logmill.delivery.deadletters;

import io.logmill.delivery.MeteredSink;
import io.logmill.delivery.SinkWriter;
import io.logmill.delivery.commit.FencedException;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.RowBatch;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Deletes the dead letters of one sink that match a filter. A file that holds such a letter is replaced by a file with its other
 * letters. A replay on another instance may move letters to new files meanwhile, so the search is repeated until none is left.
 */
public final class DeadLetterDeletion implements DeadLetterRewrite.Handler {
    private static final int MAX_SEARCHES = 10;

    private final Pipeline pipeline;
    private final MeteredSink sink;
    private final DeadLetterQuery query;
    private final Runnable onLetter;
    private final RowBatch noRows;
    /** Files never change, so one without a match need not be read again. */
    private final Set<String> clean = new HashSet<>();

    private long uncommitted;
    private long deleted;

    /** What was deleted in one sink. */
    public record Result(String name, long deleted) {}

    private DeadLetterDeletion(Pipeline pipeline, MeteredSink sink, DeadLetterQuery query, Runnable onLetter) {
        this.pipeline = pipeline;
        this.sink = sink;
        this.query = query;
        this.onLetter = onLetter;
        this.noRows = ParsedBatch.noRows(pipeline.schema());
    }

    /** {@code onLetter} is run for each letter that is about to be deleted. */
    public static Result run(Pipeline pipeline, MeteredSink sink, DeadLetterQuery query, Runnable onLetter)
            throws IOException {
        DeadLetterDeletion deletion = new DeadLetterDeletion(pipeline, sink, query, onLetter);
        // A file that a crash has left out of sight holds raw lines too.
        DeadLetterSweep.forgetReplayed(pipeline, sink.sink());
        // A listing is not one snapshot, so only two in a row without a match show that none was on the move.
        for (int search = 1, quiet = 0; quiet < 2; search++) {
            try {
                quiet = deletion.search() ? 0 : quiet + 1;
            } catch (FencedException | NoSuchFileException | FileNotFoundException replayed) {
                quiet = 0;
            }
            if (quiet == 0 && search >= MAX_SEARCHES) {
                throw new IOException("Such letters keep arriving, or a replay keeps moving them. " + deletion.deleted
                        + " are deleted.");
            }
        }
        return new Result(sink.name(), deletion.deleted);
    }

    /** Returns whether it found any. */
    private boolean search() throws IOException {
        List<DeadLetterFile> files = new ArrayList<>();
        for (DeadLetterFolder folder : DeadLetterFolder.of(pipeline, sink.sink())) {
            collect(folder.flatFiles(), files);
            for (DeadLetterFolder.Hour hour : folder.hours()) {
                collect(folder.filesIn(hour.path()), files);
            }
        }
        uncommitted = 0;
        DeadLetterRewrite rewrite = new DeadLetterRewrite(pipeline, sink, this);
        rewrite.add(files);
        rewrite.finishWaiting();
        return !files.isEmpty();
    }

    private void collect(List<DeadLetterFile> files, List<DeadLetterFile> matching) throws IOException {
        for (DeadLetterFile file : files) {
            if (!clean.contains(file.name().id()) && query.admitsAnyOf(file)) {
                matching.add(file);
            } else {
                clean.add(file.name().id());
            }
        }
    }

    @Override
    public void rewrite(DeadLetterFile file, SinkWriter writer) throws IOException {
        file.read(letter -> {
            if (query.admits(letter)) {
                uncommitted++;
                onLetter.run();
            } else {
                writer.append(new ParsedBatch(noRows, List.of(letter), null));
            }
        });
    }

    @Override
    public void committed(SinkWriter.Committed committed) {
        deleted += uncommitted;
        uncommitted = 0;
    }
}
