package io.logmill.sink.iceberg.upkeep;

import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import io.logmill.delivery.StreamGroup;
import io.logmill.delivery.upkeep.UpkeepAction;
import io.logmill.delivery.upkeep.UpkeepRun;
import io.logmill.sink.iceberg.TableLog;
import io.logmill.sink.iceberg.catalog.CatalogTable;
import io.logmill.sink.iceberg.catalog.StoreFileIO;
import io.logmill.storage.DeniedException;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;

/**
 * Deletes the files that this pipeline wrote and no snapshot lists. Each file's name includes its claim, and a claim that has
 * ended can never commit, so this needs no waiting time and no clock. Other engines' files are never touched.
 */
final class OrphanSweep {
    private static final Pattern METADATA_FILE = Pattern.compile("(\\d{1,18})-[0-9a-f-]{36}.*\\.metadata\\.json");

    private static final long MOST_EXPECTED_NAMES = 4_000_000;
    private static final Duration IDLE_FOLDER = Duration.ofHours(1);

    private final CatalogTable catalog;
    private final BaseTable table;
    private final String pipeline;
    private final UpkeepRun run;
    private long found;

    OrphanSweep(CatalogTable catalog, BaseTable table, String pipeline, UpkeepRun run) {
        this.catalog = catalog;
        this.table = table;
        this.pipeline = pipeline;
        this.run = run;
    }

    void run() throws IOException {
        TableMetadata metadata = catalog.call(table.operations()::refresh);
        Predicate<String> isOfEndedClaim = name -> false;
        for (StreamGroup group : StreamGroup.values()) {
            isOfEndedClaim =
                    isOfEndedClaim.or(new TableLog(catalog, table, pipeline, group).filesOfEndedClaims(metadata));
        }
        BloomFilter<CharSequence> listed = catalog.call(() -> namesListedIn(metadata));
        Predicate<String> isOrphan = isOfEndedClaim.and(name -> !listed.mightContain(name));
        Folder metadataFolder = folderOf(metadata, TableProperties.WRITE_METADATA_LOCATION, "metadata");
        try {
            sweep(folderOf(metadata, TableProperties.WRITE_DATA_LOCATION, "data"), isOrphan);
            sweep(metadataFolder, isOrphan.or(staleMetadataFiles(metadata, metadataFolder)));
        } catch (DeniedException ignored) {
            // A table bucket cannot be listed, and removes orphans by itself.
        } finally {
            run.note(UpkeepAction.REMOVE_ORPHANS, "", found);
        }
    }

    /** A filter needs little memory for millions of names, and its rare mistake only spares an orphan. */
    private BloomFilter<CharSequence> namesListedIn(TableMetadata metadata) throws IOException {
        Map<String, ManifestFile> manifests = new HashMap<>();
        for (Snapshot snapshot : metadata.snapshots()) {
            run.checkGoesOn();
            // A snapshot keeps its list of manifests in memory, so a copy is asked.
            SnapshotParser.fromJson(SnapshotParser.toJson(snapshot))
                    .allManifests(table.io())
                    .forEach(manifest -> manifests.putIfAbsent(manifest.path(), manifest));
        }
        long expected = manifests.values().stream()
                .mapToLong(manifest -> 1L
                        + requireNonNullElse(manifest.addedFilesCount(), 0)
                        + requireNonNullElse(manifest.existingFilesCount(), 0))
                .sum();
        BloomFilter<CharSequence> names = BloomFilter.create(
                Funnels.unencodedCharsFunnel(),
                Math.min(MOST_EXPECTED_NAMES, expected + metadata.snapshots().size()) + 1_000,
                1e-6);
        metadata.snapshots().forEach(snapshot -> names.put(nameOf(snapshot.manifestListLocation())));
        for (ManifestFile manifest : manifests.values()) {
            run.checkGoesOn();
            names.put(nameOf(manifest.path()));
            if (manifest.content() == ManifestContent.DATA) {
                try (CloseableIterable<String> paths =
                        ManifestFiles.readPaths(manifest, table.io(), metadata.specsById())) {
                    paths.forEach(path -> names.put(nameOf(path)));
                }
            }
        }
        return names;
    }

    /** Commits that lost a race leave such files. If the table deletes its old ones anyway, those that are older than its log can go. */
    private Predicate<String> staleMetadataFiles(TableMetadata metadata, Folder folder) {
        long oldestKept = metadata.previousFiles().stream()
                .mapToLong(file -> versionOf(nameOf(file.file())))
                .min()
                .orElse(0);
        boolean deletesOld = CatalogTable.isCreatedByLogmill(table)
                && metadata.propertyAsBoolean(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, false);
        return name -> deletesOld
                && versionOf(name) >= 0
                && versionOf(name) < oldestKept
                && isOfTable(folder.location() + "/" + name, metadata.uuid());
    }

    /** A table that was dropped may have left its files in this folder, for someone to register again. */
    private boolean isOfTable(String file, String uuid) {
        try {
            return uuid.equals(TableMetadataParser.read(table.io(), file).uuid());
        } catch (RuntimeException unreadable) {
            return false;
        }
    }

    private static long versionOf(String name) {
        Matcher parts = METADATA_FILE.matcher(name);
        return parts.matches() ? Long.parseLong(parts.group(1)) : -1;
    }

    /** The empty folders that dropped partitions have left go too, unless a writer may be about to use them. */
    private void sweep(Folder folder, Predicate<String> isOrphan) throws IOException {
        run.checkGoesOn();
        List<String> orphans = new ArrayList<>();
        for (Folder.Entry entry : folder.list("")) {
            if (entry.isFolder()) {
                sweep(folder.child(entry.name()), isOrphan);
                if (!run.isDryRun() && entry.modifiedMillis() < System.currentTimeMillis() - IDLE_FOLDER.toMillis()) {
                    folder.deleteIfEmpty(entry.name());
                }
            } else if (isOrphan.test(entry.name())) {
                orphans.add(entry.name());
            }
        }
        if (!run.isDryRun()) {
            folder.deleteFiles(orphans);
        }
        found += orphans.size();
    }

    private Folder folderOf(TableMetadata metadata, String property, String usualName) throws IOException {
        return catalog.call(() ->
                StoreFileIO.folderAt(metadata.property(property, metadata.location() + "/" + usualName), table.io()));
    }

    private static String nameOf(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }
}
