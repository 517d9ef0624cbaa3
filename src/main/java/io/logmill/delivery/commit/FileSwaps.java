package io.logmill.delivery.commit;

import io.logmill.delivery.StreamGroup;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/**
 * The right to replace a table's files. Only one claim holds it at a time, across all instances and pipelines. Each swap is a
 * commit in a separate log, so the next holder completes a swap that a crash has interrupted.
 */
public final class FileSwaps implements AutoCloseable {
    /** This cannot clash with a pipeline's directory, because no pipeline's name begins with a dot. */
    private static final String DIRECTORY = LoggedSink.STATE_FOLDER + "/.upkeep";

    private static final String STREAM = "upkeep";

    private final CommitLog log;
    private final StagingArea staging;

    private FileSwaps(Folder table) {
        ManifestFolder<Manifest> manifests = logIn(table);
        this.log = new CommitLog(new FolderLog(manifests, null));
        this.staging = log.stage(table, manifests.staged());
    }

    /** Takes the right to replace the table's files from its current holder. */
    public static FileSwaps claim(Folder table) throws IOException {
        table.checkAtomicCreation(DIRECTORY);
        FileSwaps swaps = new FileSwaps(table);
        swaps.log.claim(List.of(STREAM));
        return swaps;
    }

    /** Completes the last swap, without disturbing a claim. */
    public static void finishLast(Folder table) throws IOException {
        finishHead(logIn(table));
    }

    /**
     * Completes the last commit of every pipeline that writes the table. Call this after listing a file and before deleting it.
     * Otherwise, on S3, a commit that is completed later would report the file as lost.
     */
    public static void finishCommits(Folder table) throws IOException {
        for (String directory : LoggedSink.pipelineDirectories(table)) {
            for (StreamGroup group : StreamGroup.OF_RECORDS) {
                finishHead(LoggedSink.manifestsIn(table, directory, group));
            }
        }
    }

    private static void finishHead(ManifestFolder<Manifest> log) throws IOException {
        List<Rename> inTable = log.head().manifest().renames().stream()
                .filter(rename -> rename.folder().isEmpty())
                .toList();
        if (!inTable.isEmpty()) {
            log.finish(inTable);
        }
    }

    private static ManifestFolder<Manifest> logIn(Folder table) {
        return new ManifestFolder<>(table, DIRECTORY, Manifest.class, Manifest.EMPTY);
    }

    /** Begins the one file that the next swap makes visible. It must be closed before that. */
    public OutputStream create(String target) throws IOException {
        return staging.create(target);
    }

    /** Makes the new file visible and then deletes the old ones. After an exception, this object can only be closed. */
    public void swap(List<String> replaced) throws IOException {
        log.commit(Map.of(STREAM, log.position(STREAM) + 1), replaced);
    }

    /** Returns a {@link FencedException} in place of the failure if another claim has taken over, since that may have caused it. */
    public IOException explain(IOException failure) {
        return log.explain(failure);
    }

    /** Gives the right up, which deletes a file that was begun and not swapped in. */
    @Override
    public void close() throws IOException {
        log.release(List.of(STREAM), false);
    }
}
