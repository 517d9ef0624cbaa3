package io.logmill.sink.files;

import io.logmill.api.BatchHandler;
import io.logmill.api.FileFormat;
import io.logmill.concurrent.MemoryBudget;
import io.logmill.delivery.Failures;
import io.logmill.delivery.commit.FileSwaps;
import io.logmill.delivery.commit.LoggedSink;
import io.logmill.delivery.commit.RowWriter;
import io.logmill.delivery.commit.StagingArea;
import io.logmill.delivery.partitions.PartitionRouter;
import io.logmill.delivery.partitions.PartitionedWriter;
import io.logmill.delivery.partitions.RollingFile;
import io.logmill.delivery.upkeep.Retention;
import io.logmill.delivery.upkeep.Upkeep;
import io.logmill.format.Formats;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Column;
import io.logmill.row.DeadLetter;
import io.logmill.row.Schema;
import io.logmill.sink.SinkResources;
import io.logmill.sink.files.layout.SinkLayout;
import io.logmill.sink.files.layout.TableLayout;
import io.logmill.sink.files.metastore.HiveTable;
import io.logmill.sink.files.metastore.MetastoreDefinition;
import io.logmill.sink.files.metastore.Registrar;
import io.logmill.sink.files.upkeep.FolderLimits;
import io.logmill.sink.files.upkeep.FolderMerger;
import io.logmill.sink.files.upkeep.FolderUpkeep;
import io.logmill.storage.Folder;
import io.logmill.transform.Rollup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table folder with Hive's partition layout. */
public final class FileSink extends LoggedSink {
    private static final Logger LOG = LoggerFactory.getLogger(FileSink.class);

    private final FileSinkDefinition definition;
    private final Folder table;
    private final Folder deadLetters;
    private final FileFormat format;
    private final Partitioning partitioning;
    private final MemoryBudget memory;
    private final @Nullable Rollup rollup;
    private final Partitioning ofParsedRows;
    private final SinkLayout layout;
    private final @Nullable Retention retention;
    private final FolderLimits limits;
    private final FolderUpkeep upkeep;

    /** The registrar is made when the sink is first opened, because the existing table decides the order of the columns. */
    private volatile @Nullable Registrar registrar;

    private volatile boolean isClosed;

    /**
     * Creates the sink without touching any file.
     *
     * @param table the folder at the definition's path
     *
     * @throws ConfigException if the partitions do not fit the columns
     */
    public FileSink(FileSinkDefinition definition, Folder table, Pipeline pipeline, SinkResources resources) {
        super(pipeline.name(), resources.clock());
        StoredColumns stored = StoredColumns.of(definition, pipeline);
        Schema schema = stored.schema();
        String ownFolder = definition.deadLetters();
        this.definition = definition;
        this.table = table;
        this.deadLetters = ownFolder == null ? table.resolve("_dead-letters") : Folder.at(ownFolder);
        this.format = Formats.of(
                definition.formatSettings(), pipeline.definition().conversion().dialect());
        this.partitioning = new Partitioning(definition.partitionBy(), schema, table);
        this.rollup = stored.rollup();
        // Time levels need no check before the rollup, because a folder name made from a time is never too long.
        this.ofParsedRows = rollup == null
                ? partitioning
                : new Partitioning(
                        definition.partitionBy().stream()
                                .filter(level -> level.format() == null)
                                .toList(),
                        pipeline.schema(),
                        table);
        this.memory = resources.memory();
        this.layout = new SinkLayout(table, definition, schema);
        this.retention = definition.limits().retentionOf(this, resources.clock(), this::lastManifestTime);
        this.limits = new FolderLimits(definition, pipeline.schema(), schema, retention, resources.clock());
        this.upkeep = new FolderUpkeep(
                definition,
                table,
                limits,
                new FolderMerger(table, format, layout, definition.rollBytes(), memory),
                resources.clock(),
                this::announceMerged);
        checkColumns(schema);
        String inside = table.location() + "/";
        if ((deadLetters.location() + "/").matches(Pattern.quote(inside) + "([^_.][^/]*/)*")) {
            throw definition
                    .location()
                    .error("queries would read the dead letters in " + deadLetters.location()
                            + " as part of the table. Put them outside it, or in a folder whose name begins with '_'.");
        }
    }

    private void checkColumns(Schema schema) {
        if (partitioning.storedColumns().isEmpty()) {
            throw definition
                    .location()
                    .error("every column is a partition, which leaves nothing for the files. Add a column.");
        }
        for (Column column : schema.columns()) {
            if (column.type().isCollection() && !format.holdsCollections()) {
                throw definition
                        .location()
                        .error("the format of the sink " + definition.name() + " cannot hold the " + column.type()
                                + " column '" + column.name()
                                + "'. Give the sink 'columns' without it, or use another format.");
            }
        }
        try {
            format.validate(schema, partitioning.storedColumns());
        } catch (IllegalArgumentException e) {
            throw definition.location().error(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public String name() {
        return definition.name();
    }

    @Override
    public String type() {
        return "files";
    }

    @Override
    public Folder table() {
        return table;
    }

    @Override
    public String store() {
        return table.location();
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
    public @Nullable Upkeep upkeep() {
        return retention != null || definition.compaction().isAskedFor() ? upkeep : null;
    }

    @Override
    protected void beforeClaim() throws IOException {
        // An instance may have died in a swap, and the folder shows rows twice until that is finished.
        try {
            FileSwaps.finishLast(table);
        } catch (IOException e) {
            LOG.warn(
                    "Cannot finish a merge in {}, so a folder may show rows twice. {}",
                    table.location(),
                    Failures.describe(e));
        }
        if (retention != null) {
            retention.prepare();
        }
    }

    @Override
    protected RowWriter openRows(StagingArea staging, BatchHandler<DeadLetter> refused, Runnable onPressure)
            throws IOException {
        layout.check();
        openRegistrar();
        if (registrar != null) {
            // The last writer may have died between a commit and its registration.
            registrar.scan();
        }
        FileFormat.RowCheck check = format.check(partitioning.storedColumns());
        if (rollup == null) {
            return openFiles(
                    staging,
                    new PartitionRouter<>(limits.skippingExpired(limits.refusingFuture(partitioning)), check, refused),
                    onPressure);
        }
        FileFormat.RowCheck copied = format.check(rollup.copiedColumns());
        FileFormat.RowCheck screen =
                (rows, row) -> Optional.ofNullable(copied == null ? null : copied.findMisfit(rows, row))
                        .orElseGet(() -> rollup.findMisfit(rows, row));
        return new RollupWriter(
                rollup,
                new PartitionRouter<>(limits.refusingFuture(ofParsedRows), screen, refused),
                openFiles(
                        staging,
                        new PartitionRouter<>(
                                limits.skippingExpired(partitioning), check == null ? null : failing(check), refused),
                        onPressure),
                memory.open(onPressure));
    }

    private synchronized void openRegistrar() throws IOException {
        MetastoreDefinition metastore = definition.metastore();
        if (metastore != null && registrar == null) {
            registrar = new Registrar(metastore, HiveTable.of(definition, layout.record()), table);
            // The store may have kept this call waiting until after the sink was closed.
            if (isClosed) {
                close();
            }
        }
    }

    /** The layout that a later version of this sink must fit. */
    public TableLayout layout() {
        return layout.known();
    }

    /**
     * Makes a check fail the write instead of refusing the row. A rollup's partial row stands for many records, so it cannot
     * become a dead letter.
     */
    private static FileFormat.RowCheck failing(FileFormat.RowCheck check) {
        return (rows, row) -> {
            FileFormat.Misfit misfit = check.findMisfit(rows, row);
            if (misfit != null) {
                throw new UncheckedIOException(
                        new IOException("The rollup's column " + misfit.column() + ": " + misfit.message()));
            }
            return null;
        };
    }

    private RowWriter openFiles(StagingArea staging, PartitionRouter<String> router, Runnable onPressure) {
        return new PartitionedWriter<>(
                router,
                folder -> new RollingFile(
                        rows -> StagedDataFile.open(
                                staging, folder, layout.applyTo(format), rows, partitioning.storedColumns()),
                        definition.rollBytes()),
                staging::pendingFiles,
                memory.open(onPressure),
                folders -> {
                    announce(folders);
                    upkeep.committed(folders);
                });
    }

    private void announce(Set<String> folders) {
        if (registrar != null) {
            registrar.add(folders);
        }
    }

    /** Announces a merged folder to the metastore, because Impala fails on the deleted files until it hears of the change. */
    private void announceMerged(String folder) throws IOException {
        openRegistrar();
        announce(Set.of(folder));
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
        isClosed = true;
        if (registrar != null) {
            registrar.close();
        }
    }
}
