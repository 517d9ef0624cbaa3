package io.logmill.sink.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.MoreExecutors;
import io.logmill.delivery.StreamGroup;
import io.logmill.delivery.commit.CommitLog;
import io.logmill.delivery.commit.Head;
import io.logmill.delivery.commit.Manifest;
import io.logmill.delivery.commit.ManifestLog;
import io.logmill.delivery.commit.StateFile;
import io.logmill.sink.iceberg.catalog.CatalogTable;
import io.logmill.sink.iceberg.catalog.StoreFileIO;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A commit log that is kept in a property of an Iceberg table, where no other engine's upkeep removes it. Publishing a manifest
 * is an Iceberg commit, so the catalog decides between competing writers. Every commit adds a snapshot, even if an empty one,
 * because a REST catalog detects conflicts by the branch's snapshot and not by properties.
 */
public final class TableLog implements ManifestLog {
    private static final Logger LOG = LoggerFactory.getLogger(TableLog.class);
    private static final int FORMAT = 1;
    private static final String REMEDY =
            "Restore it from an earlier metadata file, or remove it. No line is lost by that,"
                    + " but the sink stores again what the spool or Kafka's group has not moved past.";

    private static final Change EMPTY = (change, start) -> change.newAppend();

    private final CatalogTable catalog;
    private final BaseTable table;
    private final TableOperations committer;
    private final String pipeline;
    private final String property;
    private final Folder home;
    private long highestSeen;
    private boolean hasPublished;
    private boolean hasAbortedUploads;
    private Change offer = EMPTY;

    record Stored(long number, Manifest manifest) {}

    /** What a commit does to the table's files. */
    public interface Change {
        /** Runs for each attempt to commit. It returns the single update that makes the snapshot, without committing it. */
        SnapshotUpdate<?> prepare(Transaction change, TableMetadata start) throws IOException;
    }

    public TableLog(CatalogTable catalog, BaseTable table, String pipeline, StreamGroup group) throws IOException {
        this.catalog = catalog;
        this.table = table;
        this.committer = catalog.committerFor(table);
        this.pipeline = pipeline;
        this.property = "logmill." + pipeline + "." + group.code();
        this.home = catalog.call(() -> StoreFileIO.folderAt(table.location(), table.io()));
    }

    @Override
    public Folder home() {
        return home;
    }

    @Override
    public String location() {
        return catalog.name();
    }

    /**
     * Returns the prefix that comes before the claim's name in this log's file names. It also identifies the table, because
     * another table may share the folder.
     */
    public String filePrefix() {
        String log = table.operations().current().uuid() + property;
        return "logmill-"
                + UUID.nameUUIDFromBytes(log.getBytes(UTF_8)).toString().substring(0, 8) + "-";
    }

    /** Returns a test of whether a file's name belongs to a claim of this log that had ended in the given state of the table. */
    public Predicate<String> filesOfEndedClaims(TableMetadata metadata) throws IOException {
        String prefix = filePrefix();
        Head<Manifest> head = headOf(metadata);
        return name -> name.contains(prefix)
                && CommitLog.isOfEndedClaim(name.substring(name.lastIndexOf(prefix) + prefix.length()), head);
    }

    /** Makes each attempt to publish include the change, until {@link #withdraw}. */
    public void offer(Change change) {
        offer = change;
    }

    public void withdraw() {
        offer = EMPTY;
    }

    @Override
    public Head<Manifest> head() throws IOException {
        Head<Manifest> head = headOf(catalog.call(table.operations()::refresh));
        if (head.number() < highestSeen) {
            throw new IOException(catalog.name() + " was replaced, or its property " + property + " was removed.");
        }
        highestSeen = head.number();
        return head;
    }

    private Head<Manifest> headOf(TableMetadata metadata) throws IOException {
        String text = metadata.properties().get(property);
        Stored stored = text == null
                ? new Stored(0, Manifest.EMPTY)
                : StateFile.parse(
                        text.getBytes(UTF_8),
                        catalog.name() + ": its property " + property,
                        FORMAT,
                        Stored.class,
                        REMEDY);
        return new Head<>(stored.number(), stored.manifest(), List.of());
    }

    /**
     * Commits the change itself, and uses the library only to prepare it. The library's retries would not check the positions
     * again. The library also deletes a snapshot's files after a conflict, although the conflict may be a repeated request
     * meeting its own success.
     */
    @Override
    public void publishAfter(Head<Manifest> head, Manifest next, String claim) throws IOException {
        BaseTransaction change = catalog.call(() -> prepare(new Stored(head.number() + 1, next), claim));
        if (!headOf(change.startMetadata()).equals(head)) {
            return;
        }
        hasPublished = true;
        try {
            if (!catalog.commit(committer, change)) {
                deleteIfBeaten(change.currentMetadata().currentSnapshot());
            }
        } catch (IOException e) {
            // If the log has moved on, the commit may have worked. If not, the next claim keeps the commit from taking
            // effect later.
            if (head().number() == head.number()) {
                throw e;
            }
        }
    }

    private BaseTransaction prepare(Stored next, String claim) throws IOException {
        BaseTransaction change = (BaseTransaction) Transactions.newTransaction(
                table.name(),
                catalog.mayGuardFileNames()
                        ? table.operations()
                        : new TaggedOperations(table.operations(), filePrefix() + claim + "-0"));
        SnapshotUpdate<?> update = offer.prepare(change, change.startMetadata());
        // The library's own threads end as soon as the JVM is asked to stop, which is before the last commit.
        update.scanManifestsWith(MoreExecutors.newDirectExecutorService());
        update.writeManifestsWith(MoreExecutors.newDirectExecutorService(), 1);
        update.set("logmill.pipeline", pipeline);
        update.commit();
        change.updateProperties()
                .set(property, new String(StateFile.toBytes(FORMAT, next), UTF_8))
                .commit();
        return change;
    }

    /**
     * Deletes a snapshot's metadata files if another snapshot has its sequence number. That proves that it never was in the
     * table, and never will be.
     */
    private void deleteIfBeaten(Snapshot own) throws IOException {
        TableMetadata now = catalog.call(table.operations()::refresh);
        if (now.snapshots().stream()
                .anyMatch(other ->
                        other.sequenceNumber() == own.sequenceNumber() && other.snapshotId() != own.snapshotId())) {
            catalog.run(() -> {
                for (ManifestFile manifest : own.allManifests(table.io())) {
                    if (Objects.equals(manifest.snapshotId(), own.snapshotId())) {
                        table.io().deleteFile(manifest.path());
                    }
                }
                table.io().deleteFile(own.manifestListLocation());
            });
        }
    }

    /** Aborts the uploads that killed writers have left, once for each claim. That is safe because no commit names an unfinished file. */
    @Override
    public void prune(Head<Manifest> head) throws IOException {
        if (hasPublished && !hasAbortedUploads) {
            hasAbortedUploads = true;
            try {
                home.abortUploads("data", filesOfEndedClaims(table.operations().current()));
            } catch (IOException e) {
                // Credentials that a catalog hands out seldom allow listing uploads, and rows do not depend on it.
                LOG.debug("Cannot abort unfinished uploads in {}", home.location(), e);
            }
        }
    }
}
