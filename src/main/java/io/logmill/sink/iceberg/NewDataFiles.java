package io.logmill.sink.iceberg;

import io.logmill.api.FormatWriter;
import io.logmill.delivery.Closing;
import io.logmill.delivery.partitions.OpenDataFile;
import io.logmill.sink.iceberg.catalog.CatalogTable;
import io.logmill.sink.iceberg.columns.DataFileWriter;
import io.logmill.sink.iceberg.columns.FileLayout;
import io.logmill.storage.Abandonable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;

/** The data files of one claim. They get their final names at once, and only a commit makes them part of the table. */
public final class NewDataFiles {
    /** The longest partition path. Iceberg does not need partition folders, so a file whose path would be longer gets none. */
    private static final int MAX_PARTITION_PATH = 250;

    private final CatalogTable catalog;
    private final Table table;
    private final String namePrefix;
    private final UnwantedFiles unwanted;
    private final List<DataFile> finished = new ArrayList<>();
    private long created;

    NewDataFiles(CatalogTable catalog, Table table, String namePrefix, UnwantedFiles unwanted) {
        this.catalog = catalog;
        this.table = table;
        this.namePrefix = namePrefix;
        this.unwanted = unwanted;
    }

    OpenDataFile open(FileLayout layout, StructLike partition) throws IOException {
        String name = namePrefix + "-" + created++ + ".parquet";
        String location = catalog.call(() -> locationOf(table, layout.spec(), partition, name));
        OutputStream out = catalog.call(() -> table.io().newOutputFile(location).createOrOverwrite());
        DataFileWriter writer = new DataFileWriter(out, layout);
        return new OpenDataFile() {
            @Override
            public FormatWriter writer() {
                return writer;
            }

            @Override
            public void finish() throws IOException {
                catalog.run(() -> {
                    writer.finish();
                    out.close();
                    finished.add(writer.describe(location, partition));
                });
            }

            @Override
            public void abandon() {
                if (out instanceof Abandonable) {
                    Closing.quietly(out);
                }
                unwanted.add(table.io(), location, out);
            }
        };
    }

    public static String locationOf(Table table, PartitionSpec spec, StructLike partition, String name) {
        return spec.isUnpartitioned() || spec.partitionToPath(partition).length() > MAX_PARTITION_PATH
                ? table.locationProvider().newDataLocation(name)
                : table.locationProvider().newDataLocation(spec, partition, name);
    }

    int finishedCount() {
        return finished.size();
    }

    /**
     * Hands the finished files over for a commit. From then on they are never deleted, because even a commit that seemed to fail
     * may have taken effect.
     */
    List<DataFile> takeFinished() {
        List<DataFile> files = List.copyOf(finished);
        finished.clear();
        return files;
    }

    void abandonFinished() {
        takeFinished().forEach(file -> unwanted.add(table.io(), file.location(), OutputStream.nullOutputStream()));
    }
}
