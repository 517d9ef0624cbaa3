package io.logmill.sink.files;

import io.logmill.api.BatchHandler;
import io.logmill.api.FileFormat;
import io.logmill.config.FileSinkDefinition;
import io.logmill.config.HiveTable;
import io.logmill.config.MetastoreDefinition;
import io.logmill.delivery.MemoryBudget;
import io.logmill.delivery.RowWriter;
import io.logmill.delivery.Sink;
import io.logmill.delivery.commit.StagingArea;
import io.logmill.format.Formats;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.DeadLetter;
import io.logmill.row.Schema;
import io.logmill.sink.files.metastore.Registrar;
import io.logmill.storage.Folder;
import java.time.Duration;
import java.util.Collections;
import java.util.Formatter;
import java.util.IllegalFormatException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table folder with Hive's partition layout. */
public final class FileSink implements Sink {
    private final FileSinkDefinition definition;
    private final Folder table;
    private final Folder deadLetters;
    private final FileFormat format;
    private final Partitioning partitioning;
    private final MemoryBudget memory;
    private final @Nullable Registrar registrar;

    /**
     * Touches no file yet.
     *
     * @param table the folder at the definition's path
     * @param memory shared by all open files
     * @throws ConfigException if the partitions do not fit the columns
     */
    public FileSink(FileSinkDefinition definition, Folder table, Pipeline pipeline, MemoryBudget memory) {
        Schema schema = pipeline.schema();
        MetastoreDefinition metastore = definition.metastore();
        String ownFolder = definition.deadLetters();
        this.definition = definition;
        this.table = table;
        this.deadLetters = ownFolder == null ? table.resolve("_dead-letters") : Folder.at(ownFolder);
        this.format = Formats.of(definition, pipeline.definition().conversion().dialect());
        this.partitioning = new Partitioning(definition, schema);
        this.memory = memory;
        this.registrar = metastore == null ? null : new Registrar(metastore, HiveTable.of(definition, schema), table);
        checkTemplate();
        String inside = table.location() + "/";
        if ((deadLetters.location() + "/").matches(Pattern.quote(inside) + "([^_.][^/]*/)*")) {
            throw definition
                    .location()
                    .error("queries would read the dead letters in " + deadLetters.location()
                            + " as part of the table. Put them outside it, or in a folder whose name begins with '_'.");
        }
    }

    private void checkTemplate() {
        String template = definition.text().template();
        int columns = partitioning.storedColumns().size();
        try {
            if (template != null) {
                new Formatter(Locale.ROOT)
                        .format(template, Collections.nCopies(columns, "").toArray());
            }
        } catch (IllegalFormatException e) {
            throw definition
                    .location()
                    .error("output-format-string does not fit the " + columns + " columns, which it gets as text ("
                            + e.getMessage() + "). Use %1$s to %" + columns + "$s.");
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
        if (registrar != null) {
            // The stream's last owner may have died between a commit and its registration.
            registrar.scan();
        }
        return new PartitionedWriter(
                new PartitionRouter(partitioning, format.check(partitioning.storedColumns()), refused),
                folder ->
                        new RollingFile(staging, folder, format, partitioning.storedColumns(), definition.rollBytes()),
                staging,
                memory.open(),
                registrar == null ? folders -> {} : registrar::add);
    }

    @Override
    public @Nullable String notice() {
        return registrar == null ? null : registrar.problem();
    }

    @Override
    public void settle(Duration longest) {
        if (registrar != null) {
            registrar.settle(longest);
        }
    }

    @Override
    public void close() {
        if (registrar != null) {
            registrar.close();
        }
    }
}
