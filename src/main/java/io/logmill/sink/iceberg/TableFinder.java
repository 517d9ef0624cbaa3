package io.logmill.sink.iceberg;

import io.logmill.api.BatchHandler;
import io.logmill.row.RowBatch;
import io.logmill.sink.iceberg.catalog.CatalogDefinition;
import io.logmill.sink.iceberg.catalog.CatalogTable;
import io.logmill.sink.iceberg.catalog.StoreFileIO;
import io.logmill.sink.iceberg.columns.TableScanner;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.jspecify.annotations.Nullable;

/** Finds the current state of the Iceberg table that a path or a name stands for. Only a catalog knows that for sure. */
final class TableFinder {
    private static final Pattern METADATA_FILE = Pattern.compile("v?(\\d{1,18})[-.].*metadata\\.json");

    private final String location;
    private final List<IcebergSinkDefinition> sinks;
    private final BatchHandler<String> warnings;

    TableFinder(String location, List<IcebergSinkDefinition> sinks, BatchHandler<String> warnings) {
        this.location = location;
        this.sinks = sinks;
        this.warnings = warnings;
    }

    /** Returns false if the location is no Iceberg table. */
    boolean read(BatchHandler<RowBatch> rows) throws IOException {
        for (IcebergSinkDefinition sink : sinks) {
            if (sink.table().equalsIgnoreCase(location)) {
                if (!read(sink.catalog(), sink.table(), null, rows)) {
                    throw new IOException("The catalog " + sink.catalog() + " has no table " + sink.table() + ".");
                }
                return true;
            }
        }
        Folder folder = Folder.at(location);
        if (location.endsWith(".metadata.json")) {
            readMetadataFile(folder.location(), rows);
            return true;
        } else if (Folder.isLocal(location) && Files.exists(Path.of(location).resolve(CatalogDefinition.LOCAL_FILE))) {
            throw new IOException(location + " is an Iceberg warehouse. Name the folder of one of its tables, which is "
                    + location + "/NAMESPACE/TABLE.");
        }
        List<Folder.Entry> files = metadataFiles(folder);
        if (!files.isEmpty() && !readThroughCatalog(folder, rows)) {
            String newest = newestOf(files, folder);
            warnings.accept("no catalog was asked, so these are the rows of " + newest
                    + ", which may be from a commit that failed. Add --pipeline with a sink that writes this table.");
            readMetadataFile(newest, rows);
        }
        return !files.isEmpty();
    }

    private static List<Folder.Entry> metadataFiles(Folder folder) {
        try {
            return folder.list("metadata").stream()
                    .filter(entry -> METADATA_FILE.matcher(entry.name()).matches())
                    .toList();
        } catch (IOException notAFolder) {
            // If the store is in trouble, reading the location as files will say so.
            return List.of();
        }
    }

    /**
     * Picks the newest metadata file by content. Names and times can mislead: a dropped table can leave higher numbers, and
     * copying changes times.
     */
    private static String newestOf(List<Folder.Entry> files, Folder folder) {
        Comparator<Folder.Entry> byNumber = Comparator.comparingLong(
                entry -> Long.parseLong(METADATA_FILE.matcher(entry.name()).replaceFirst("$1")));
        Comparator<Folder.Entry> byTime = Comparator.comparingLong(Folder.Entry::modifiedMillis);
        return Stream.of(byNumber.thenComparing(byTime), byTime.thenComparing(byNumber))
                .map(order -> folder.location() + "/metadata/"
                        + Collections.max(files, order).name())
                .max(Comparator.comparingLong(
                        file -> StoreFileIO.tableOf(file).operations().current().lastUpdatedMillis()))
                .orElseThrow();
    }

    private boolean readThroughCatalog(Folder folder, BatchHandler<RowBatch> rows) throws IOException {
        for (IcebergSinkDefinition sink : sinks) {
            if (read(sink.catalog(), sink.table(), folder, rows)) {
                return true;
            }
        }
        if (Folder.isLocal(location)) {
            Path table = Path.of(folder.location());
            for (Path warehouse = table.getParent(); warehouse != null; warehouse = warehouse.getParent()) {
                String name = warehouse
                        .relativize(table)
                        .toString()
                        .replace(".db/", "/")
                        .replace('/', '.');
                if (name.contains(".")
                        && read(CatalogDefinition.inLocalWarehouse(warehouse.toString()), name, folder, rows)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Returns false if the catalog has no such table, or has it in another folder than the one given. */
    private static boolean read(
            CatalogDefinition definition, String name, @Nullable Folder folder, BatchHandler<RowBatch> rows)
            throws IOException {
        try (CatalogTable catalog = new CatalogTable(definition, name)) {
            Optional<BaseTable> table = catalog.find();
            if (table.isEmpty()
                    || (folder != null && !isSame(folder, Folder.at(table.get().location())))) {
                return false;
            }
            catalog.run(() -> TableScanner.read(table.get(), rows));
            return true;
        }
    }

    private static boolean isSame(Folder one, Folder other) throws IOException {
        return one.contains(other) && other.contains(one);
    }

    private static void readMetadataFile(String file, BatchHandler<RowBatch> rows) throws IOException {
        TableScanner.read(StoreFileIO.tableOf(file), rows);
    }
}
