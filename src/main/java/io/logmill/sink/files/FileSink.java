package io.logmill.sink.files;

import io.logmill.api.BatchHandler;
import io.logmill.api.FileFormat;
import io.logmill.config.FileSinkDefinition;
import io.logmill.delivery.MemoryBudget;
import io.logmill.delivery.RowWriter;
import io.logmill.delivery.Sink;
import io.logmill.delivery.commit.StagingArea;
import io.logmill.format.parquet.ParquetFormat;
import io.logmill.row.DeadLetter;
import io.logmill.row.Schema;
import io.logmill.storage.Folder;
import java.time.Duration;
import java.util.regex.Pattern;

/** A table folder with Hive's partition layout. */
public final class FileSink implements Sink {
    private final FileSinkDefinition definition;
    private final Folder table;
    private final Folder deadLetters;
    private final FileFormat format;
    private final Partitioning partitioning;
    private final MemoryBudget memory;

    /**
     * Touches no file yet.
     *
     * @param table the folder at the definition's path
     * @param memory shared by all open files
     * @throws ConfigException if the partitions do not fit the columns
     */
    public FileSink(FileSinkDefinition definition, Folder table, Schema schema, MemoryBudget memory) {
        String ownFolder = definition.deadLetters();
        this.definition = definition;
        this.table = table;
        this.deadLetters = ownFolder == null ? table.resolve("_dead-letters") : Folder.at(ownFolder);
        this.format = new ParquetFormat(definition.compression(), definition.timestamps());
        this.partitioning = new Partitioning(definition, schema);
        this.memory = memory;
        String inside = table.location() + "/";
        if ((deadLetters.location() + "/").matches(Pattern.quote(inside) + "([^_.][^/]*/)*")) {
            throw definition
                    .location()
                    .error("queries would read the dead letters in " + deadLetters.location()
                            + " as part of the table. Put them outside it, or in a folder whose name begins with '_'.");
        }
    }

    @Override
    public String name() {
        return definition.name();
    }

    @Override
    public Folder table() {
        return table;
    }

    @Override
    public Folder deadLetters() {
        return deadLetters;
    }

    @Override
    public Duration commitAge() {
        return definition.rollAge();
    }

    @Override
    public RowWriter open(StagingArea staging, BatchHandler<DeadLetter> refused) {
        return new PartitionedWriter(
                new PartitionRouter(partitioning, refused),
                folder ->
                        new RollingFile(staging, folder, format, partitioning.storedColumns(), definition.rollBytes()),
                staging,
                memory.open());
    }

    @Override
    public void close() {}
}
