package io.logmill.sink.iceberg;

import static java.util.Objects.requireNonNull;

import io.logmill.delivery.Positions;
import io.logmill.delivery.Sink;
import io.logmill.delivery.SinkWriter;
import io.logmill.delivery.StreamGroup;
import io.logmill.delivery.commit.CommitLog;
import io.logmill.delivery.commit.LoggedSink;
import io.logmill.delivery.commit.LoggedWriter;
import io.logmill.delivery.commit.StagingArea;
import io.logmill.delivery.deadletters.DeadLetterWriter;
import io.logmill.delivery.partitions.Partitions;
import io.logmill.delivery.upkeep.LimitedPartitions;
import io.logmill.delivery.upkeep.Retention;
import io.logmill.delivery.upkeep.RowTime;
import io.logmill.delivery.upkeep.Upkeep;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Schema;
import io.logmill.sink.SinkResources;
import io.logmill.sink.iceberg.catalog.CatalogTable;
import io.logmill.sink.iceberg.catalog.StoreFileIO;
import io.logmill.sink.iceberg.columns.FileLayout;
import io.logmill.sink.iceberg.columns.PartitionTime;
import io.logmill.sink.iceberg.columns.SchemaChange;
import io.logmill.sink.iceberg.columns.SpecPartitions;
import io.logmill.sink.iceberg.upkeep.IcebergUpkeep;
import io.logmill.storage.DeniedException;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.util.StructLikeWrapper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An Iceberg table. Each commit adds a snapshot and stores the positions in the table's properties, in one step. */
final class IcebergSink implements Sink {
    private static final Logger LOG = LoggerFactory.getLogger(IcebergSink.class);

    private final IcebergSinkDefinition definition;
    private final Pipeline pipeline;
    private final SinkResources resources;
    private final NewIcebergTable wanted;
    private final CatalogTable catalog;
    private final @Nullable Retention retention;
    private final Upkeep upkeep;
    private final UnwantedFiles unwanted = new UnwantedFiles();
    private final Set<String> warnings = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Place place;
    private volatile org.apache.iceberg.@Nullable Schema knownSchema;

    /**
     * Where the table lay when it was last opened.
     *
     * @param table is kept because a REST catalog closes a table's storage client once the table object is garbage-collected
     */
    private record Place(Folder folder, String id, BaseTable table) {}

    /** Creates the sink without connecting to the catalog. */
    IcebergSink(IcebergSinkDefinition definition, Pipeline pipeline, SinkResources resources) {
        this.definition = definition;
        this.pipeline = pipeline;
        this.resources = resources;
        this.wanted = NewIcebergTable.of(definition, pipeline.schema().columns());
        this.catalog = new CatalogTable(definition.catalog(), definition.table());
        this.retention = definition
                .limits()
                .retentionOf(
                        this,
                        resources.clock(),
                        () -> Optional.of(Instant.ofEpochMilli(
                                place().table().operations().current().lastUpdatedMillis())));
        this.upkeep =
                new IcebergUpkeep(definition, pipeline.name(), catalog, retention, wanted.timeColumn(), resources);
    }

    @Override
    public String name() {
        return definition.name();
    }

    @Override
    public String type() {
        return IcebergSinkType.TYPE;
    }

    @Override
    public String target() {
        return definition.table();
    }

    @Override
    public String store() {
        return definition.store();
    }

    @Override
    public Duration commitAge() {
        return definition.rollAge();
    }

    @Override
    public Folder table() throws IOException {
        return place().folder();
    }

    @Override
    public Folder deadLetters() throws IOException {
        String own = definition.deadLetters();
        return own == null ? table().child("_dead-letters") : Folder.at(own);
    }

    /**
     * Returns the folder for the sources' notes. Its path includes the table's id, because a new table can reuse the folder of a
     * dropped one. Other engines may delete notes as orphan files, so new notes go to a dead-letter folder outside the table if
     * all instances see that folder.
     */
    @Override
    public Folder notes() throws IOException {
        Place place = place();
        Folder table = place.folder();
        String directory = LoggedSink.STATE_FOLDER + "/" + pipeline.name() + "/" + place.id();
        String own = definition.deadLetters();
        if (own == null) {
            return table.resolve(directory);
        }
        boolean isShared = !Folder.isLocal(own) || Folder.isLocal(table.location());
        boolean isElsewhere = !deadLetters().list(directory).isEmpty()
                || (!holdsFiles(table, directory) && (isShared || !takesOwnFiles(table, directory)));
        return (isElsewhere ? deadLetters() : table).resolve(directory);
    }

    private static boolean holdsFiles(Folder folder, String directory) throws IOException {
        try {
            return !folder.list(directory).isEmpty();
        } catch (DeniedException e) {
            return false;
        }
    }

    /** Whether Logmill can write files of its own into the folder. An S3 table bucket accepts only Iceberg's files. */
    private static boolean takesOwnFiles(Folder folder, String directory) throws IOException {
        try {
            folder.checkAtomicCreation(directory);
            return true;
        } catch (DeniedException e) {
            return false;
        }
    }

    @Override
    public SinkWriter claim(StreamGroup group, Collection<String> streams, Runnable onPressure) throws IOException {
        BaseTable table = open();
        unwanted.delete();
        if (retention != null) {
            retention.prepare();
        }
        layOut(table);
        checkDeadLetterFolder();
        TableLog manifests = new TableLog(catalog, table, pipeline.name(), group);
        CommitLog log = new CommitLog(manifests);
        StagingArea letterStaging = log.stageLetters(pipeline.name(), this, group);
        log.claim(streams);
        DeadLetterWriter letters = new DeadLetterWriter(letterStaging, pipeline.name(), this, resources.clock());
        NewDataFiles files = new NewDataFiles(catalog, table, manifests.filePrefix() + log.name(), unwanted);
        return new LoggedWriter(
                log,
                new IcebergRows(
                        layoutsOf(table),
                        files,
                        manifests,
                        definition.rollBytes(),
                        letters::writeRefused,
                        resources.memory().open(onPressure)),
                letters);
    }

    private IcebergRows.Layouts layoutsOf(BaseTable table) {
        return new IcebergRows.Layouts() {
            @Override
            public FileLayout current() throws IOException {
                return layOut(table);
            }

            @Override
            public Partitions<StructLikeWrapper> partitionsOf(FileLayout layout) {
                return limited(layout);
            }
        };
    }

    /**
     * Applies {@code retention} and {@code max-future}. If the table has lost its time partition, every row is kept, and upkeep
     * reports why.
     */
    private Partitions<StructLikeWrapper> limited(FileLayout layout) {
        SpecPartitions partitions = new SpecPartitions(layout);
        PartitionTime time =
                PartitionTime.of(layout.spec(), wanted.timeColumn()).orElse(null);
        if (time == null || !definition.limits().isSet()) {
            return partitions;
        }
        RowTime ofRows = layout.rowTime(time.fieldId());
        return new LimitedPartitions<>(
                partitions,
                ofRows == null ? null : definition.limits().futureLimit(ofRows, resources.clock()),
                retention,
                partition -> time.endMicros(layout.spec(), partition.get()));
    }

    @Override
    public Upkeep upkeep() {
        return upkeep;
    }

    private void checkDeadLetterFolder() throws IOException {
        String directory = LoggedSink.deadLetterDirectory(pipeline.name(), name());
        if (definition.deadLetters() != null) {
            deadLetters().checkAtomicCreation(directory);
        } else if (!takesOwnFiles(deadLetters(), directory)) {
            warnOnce(
                    "the store denies writing to " + deadLetters().location()
                            + ", so the sink will stop at its first dead letter. In a table bucket, set dead-letters to a folder outside it.");
        }
    }

    /** Reads the table again, extends it if the pipeline needs that, and says how its next files are written. */
    private FileLayout layOut(BaseTable table) throws IOException {
        FileLayout layout = catalog.call(() -> {
            try {
                // Columns that came from the table must not come back after another engine has dropped them.
                boolean addsColumns = !pipeline.definition().storedColumns().isEmpty();
                SchemaChange.bringAbout(table, pipeline.schema(), addsColumns, definition.table());
            } finally {
                knownSchema = table.schema();
            }
            return FileLayout.of(table, pipeline.schema(), definition.compression());
        });
        List<String> partitions = NewIcebergTable.describe(table.spec());
        if (!definition.partitionBy().isEmpty() && !partitions.equals(NewIcebergTable.describe(wanted.spec()))) {
            warnOnce("partition-by applies only to a new table, and " + definition.table() + " keeps its partitions "
                    + partitions + ". Change them with another engine, and the sink will follow.");
        }
        return layout;
    }

    private void warnOnce(String warning) {
        if (warnings.add(warning)) {
            LOG.warn("Pipeline {}, sink {}: {}", pipeline.name(), name(), warning);
        }
    }

    /** Why the table, as it was last seen, cannot take such rows; null if it can. */
    @Nullable
    String findMisfit(Schema rows) {
        org.apache.iceberg.Schema known = knownSchema;
        return known == null ? null : new SchemaChange(known, rows, definition.table()).refusal();
    }

    @Override
    public Positions positions(StreamGroup group) throws IOException {
        return Positions.inCommits(new TableLog(catalog, open(), pipeline.name(), group)
                .head()
                .manifest()
                .positions());
    }

    /** Opens the table. Every caller gets its own table object, because the library's table objects are meant for one thread. */
    private BaseTable open() throws IOException {
        BaseTable table = catalog.findOrCreate(wanted.schema(), wanted.spec());
        place = new Place(
                catalog.call(() -> StoreFileIO.folderAt(table.location(), table.io())),
                String.valueOf(table.operations().current().uuid()),
                table);
        return table;
    }

    private Place place() throws IOException {
        if (place == null) {
            open();
        }
        return requireNonNull(place);
    }

    @Override
    public void close() {
        unwanted.deleteThen(catalog::close);
    }
}
