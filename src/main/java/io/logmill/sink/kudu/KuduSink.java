package io.logmill.sink.kudu;

import static java.util.Objects.requireNonNull;

import io.logmill.api.BatchHandler;
import io.logmill.concurrent.MemoryBudget;
import io.logmill.delivery.Closing;
import io.logmill.delivery.commit.LoggedSink;
import io.logmill.delivery.commit.RowWriter;
import io.logmill.delivery.commit.StagingArea;
import io.logmill.delivery.upkeep.Retention;
import io.logmill.delivery.upkeep.RowTime;
import io.logmill.delivery.upkeep.Upkeep;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.DeadLetter;
import io.logmill.sink.SinkResources;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kudu.client.KuduTable;
import org.jspecify.annotations.Nullable;

/** A Kudu table. Delivery is at least once, and a repeated upsert or insert changes nothing. */
public final class KuduSink extends LoggedSink {
    /** Rows are visible in Kudu long before the commit, which only moves the position and publishes dead letters. */
    private static final Duration COMMIT_AGE = Duration.ofSeconds(5);

    private final KuduSinkDefinition definition;
    private final Pipeline pipeline;
    private final Folder deadLetters;
    private final MemoryBudget memory;
    private final Clock clock;
    private final @Nullable Retention retention;
    private final @Nullable RangeUpkeep upkeep;
    private @Nullable KuduConnection connection;
    private boolean closed;

    public KuduSink(KuduSinkDefinition definition, Pipeline pipeline, Folder deadLetters, SinkResources resources) {
        super(pipeline.name(), resources.clock());
        this.definition = definition;
        this.pipeline = pipeline;
        this.deadLetters = deadLetters;
        this.memory = resources.memory();
        this.clock = resources.clock();
        this.retention = definition.limits().retentionOf(this, clock, this::findLastUse);
        KuduSinkDefinition.Range range = definition.range();
        this.upkeep = range == null ? null : new RangeUpkeep(definition, range, this::connection, retention, clock);
    }

    @Override
    public String name() {
        return definition.name();
    }

    @Override
    public String type() {
        return "kudu";
    }

    @Override
    public String target() {
        return definition.table();
    }

    @Override
    public boolean keepsPositionsInStore() {
        return false;
    }

    @Override
    public @Nullable Folder table() {
        return null;
    }

    @Override
    public Folder deadLetters() {
        return deadLetters;
    }

    @Override
    public String store() {
        return new TreeSet<>(definition.masters()) + definition.table();
    }

    /**
     * Returns the folders beside the default dead-letter folder. That folder is named after the sink, so an earlier name left its
     * folder there.
     */
    @Override
    public List<Folder> formerDeadLetters() throws IOException {
        if (definition.deadLetters() != null) {
            return List.of();
        }
        Folder parent = deadLetters.resolve("..");
        return parent.list("").stream()
                .filter(entry -> entry.isFolder() && !entry.name().equals(name()))
                .map(entry -> parent.child(entry.name()))
                .toList();
    }

    @Override
    public Duration commitAge() {
        return COMMIT_AGE;
    }

    @Override
    public @Nullable Upkeep upkeep() {
        return upkeep;
    }

    @Override
    protected void beforeClaim() throws IOException {
        if (retention != null) {
            retention.prepare();
        }
    }

    private Optional<Instant> findLastUse() throws IOException {
        return Stream.of(lastManifestTime(), requireNonNull(upkeep).findLastUse())
                .flatMap(Optional::stream)
                .max(Comparator.naturalOrder());
    }

    @Override
    protected RowWriter openRows(StagingArea staging, BatchHandler<DeadLetter> refused, Runnable onPressure)
            throws IOException {
        KuduConnection kudu = connection();
        KuduTable table = kudu.open(pipeline.columns(), clock.instant());
        String mismatch = TableShape.of(table).mismatch(pipeline.schema(), false);
        if (mismatch != null) {
            throw new IOException(mismatch);
        }
        OperationFactory operations = new OperationFactory(table, pipeline.schema(), definition.operation());
        RangeKeeper ranges = keeperOf(kudu, table);
        return new KuduRowWriter(
                new BatchSender(kudu, table),
                operations,
                ranges,
                definition.ignoreDuplicateRows(),
                refused,
                memory.open());
    }

    /** Null if the sink or its table has no time ranges. */
    private @Nullable RangeKeeper keeperOf(KuduConnection kudu, KuduTable table) throws IOException {
        KuduSinkDefinition.Range range = definition.range();
        if (range == null) {
            return null;
        }
        RowTime time = new RowTime(pipeline.schema().indexOf(range.column()));
        return TimeRanges.of(kudu, table, range)
                .map(ranges -> new RangeKeeper(
                        ranges, time, requireNonNull(definition.limits().futureLimit(time, clock)), retention, clock))
                .orElse(null);
    }

    private synchronized KuduConnection connection() throws IOException {
        if (closed) {
            throw new IOException("The sink is closed");
        }
        if (connection == null) {
            connection = new KuduConnection(definition);
        }
        return connection;
    }

    @Override
    public synchronized void close() {
        closed = true;
        Closing.quietly(connection);
        connection = null;
    }
}
