package io.logmill.delivery.commit;

import com.google.common.collect.Sets;
import io.logmill.api.BatchHandler;
import io.logmill.concurrent.MemoryBudget;
import io.logmill.delivery.Positions;
import io.logmill.delivery.Sink;
import io.logmill.delivery.SinkWriter;
import io.logmill.delivery.StreamGroup;
import io.logmill.delivery.deadletters.DeadLetterWriter;
import io.logmill.row.DeadLetter;
import io.logmill.storage.Folder;
import io.logmill.storage.RenamingFolder;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A sink that keeps its log of manifests in a folder, and stages its files until a manifest names them. */
public abstract class LoggedSink implements Sink {
    /** Hive and Spark skip names that begin with an underscore. */
    public static final String STATE_FOLDER = "_logmill";

    private final String pipeline;
    private final Clock clock;

    protected LoggedSink(String pipeline, Clock clock) {
        this.pipeline = pipeline;
        this.clock = clock;
    }

    /**
     * Opens the store for one claim.
     *
     * @param staging where data files go, in the table folder
     * @param refused takes the records that the store itself refuses, on the writer's thread
     * @param onPressure see {@link MemoryBudget#open(Runnable)}
     */
    protected abstract RowWriter openRows(StagingArea staging, BatchHandler<DeadLetter> refused, Runnable onPressure)
            throws IOException;

    /** Runs before a claim writes its manifest. */
    protected abstract void beforeClaim() throws IOException;

    /** Returns when the latest manifest was written. If the sink has a table folder, the manifests of all pipelines count. */
    protected final Optional<Instant> lastManifestTime() throws IOException {
        List<String> directories = table() == null ? List.of(directory()) : pipelineDirectories(home());
        List<Folder.Entry> manifests = new ArrayList<>();
        for (String directory : directories) {
            for (StreamGroup group : StreamGroup.OF_RECORDS) {
                manifests.addAll(manifestsIn(home(), directory, group).files());
            }
        }
        return manifests.stream()
                .map(entry -> Instant.ofEpochMilli(entry.modifiedMillis()))
                .max(Comparator.naturalOrder());
    }

    @Override
    public abstract @Nullable Folder table();

    @Override
    public abstract Folder deadLetters();

    /** A sink's directory in a dead-letter folder, which several sinks may share. */
    public static String deadLetterDirectory(String pipeline, String sink) {
        return STATE_FOLDER + "/" + pipeline + "+" + sink;
    }

    @Override
    public final SinkWriter claim(StreamGroup group, Collection<String> streams, Runnable onPressure)
            throws IOException {
        ManifestFolder<Manifest> manifests = manifestsOf(group);
        home().checkAtomicCreation(directory());
        if (home().pathOf(deadLetters()) == null) {
            deadLetters().checkAtomicCreation(deadLetterDirectory(pipeline, name()));
        }
        beforeClaim();
        CommitLog log = new CommitLog(new FolderLog(manifests, home() instanceof RenamingFolder ? formerLogs() : null));
        StagingArea staging = log.stage(home(), manifests.staged());
        StagingArea letterStaging = table() == null ? staging : log.stageLetters(pipeline, this, group);
        log.claim(streams);
        DeadLetterWriter letters = new DeadLetterWriter(letterStaging, pipeline, this, clock);
        return new LoggedWriter(log, openRows(staging, letters::writeRefused, onPressure), letters);
    }

    @Override
    public final Positions positions(StreamGroup group) throws IOException {
        Map<String, Long> shared = manifestsOf(group).head().manifest().positions();
        FormerLogs formerLogs = formerLogs();
        Map<String, Folder.Entry> former = formerLogs.list();
        return new Positions() {
            @Override
            public Set<String> streams() {
                return Sets.union(shared.keySet(), former.keySet());
            }

            @Override
            public boolean isInCommits(String stream) {
                return shared.containsKey(stream);
            }

            @Override
            public long of(String stream) throws IOException {
                Long position = shared.get(stream);
                Folder.Entry log = former.get(stream);
                return position != null ? position : log == null ? 0 : formerLogs.peek(log);
            }
        };
    }

    @Override
    public final void dropFormerLogs(Predicate<String> isFinished, Instant unchangedSince) throws IOException {
        formerLogs().drop(isFinished, unchangedSince);
    }

    @Override
    public final Folder notes() {
        return home().resolve(directory());
    }

    private Folder home() {
        return Objects.requireNonNullElse(table(), deadLetters());
    }

    /**
     * Returns the directory of the sink's log. In a table folder it does not depend on the sink's name, so renaming the sink
     * repeats no rows.
     */
    private String directory() {
        return table() == null ? deadLetterDirectory(pipeline, name()) : STATE_FOLDER + "/" + pipeline;
    }

    private ManifestFolder<Manifest> manifestsOf(StreamGroup group) {
        return manifestsIn(home(), directory(), group);
    }

    static ManifestFolder<Manifest> manifestsIn(Folder home, String directory, StreamGroup group) {
        return new ManifestFolder<>(home, directory + "/" + group.code(), Manifest.class, Manifest.EMPTY);
    }

    /** Returns the log directories of all pipelines that have written the table. */
    static List<String> pipelineDirectories(Folder table) throws IOException {
        return table.list(STATE_FOLDER).stream()
                .filter(entry -> entry.isFolder() && !entry.name().startsWith("."))
                .map(entry -> STATE_FOLDER + "/" + entry.name())
                .toList();
    }

    private FormerLogs formerLogs() {
        return new FormerLogs(home(), directory(), deadLetters(), deadLetterDirectory(pipeline, name()));
    }
}
