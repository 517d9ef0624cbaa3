package io.logmill.sink.iceberg;

import io.logmill.concurrent.Daemons;
import io.logmill.config.ColumnDefinition;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.yaml.Location;
import io.logmill.delivery.Failures;
import io.logmill.row.Column;
import io.logmill.row.Schema;
import io.logmill.sink.RememberedShape;
import io.logmill.sink.StoreSchema;
import io.logmill.sink.iceberg.catalog.CatalogTable;
import io.logmill.sink.iceberg.columns.IcebergTypes;
import io.logmill.sink.iceberg.columns.PartitionTime;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.BaseTable;
import org.jspecify.annotations.Nullable;

/** What an Iceberg catalog says of the columns of a sink's table, for a pipeline that names none. */
record TableColumns(
        Location location, List<Column> stored, @Nullable String problem) implements StoreSchema {
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    record Shape(String store, List<Column> columns) {}

    static TableColumns lookUp(IcebergSinkDefinition sink, PipelineDefinition pipeline, StoreSchema.Source source) {
        Path dataFolder = source.dataFolder();
        try {
            Optional<Shape> shape = Optional.empty();
            if (source.asksStore()) {
                shape = dataFolder == null
                        ? askWithPatience(sink)
                        : new RememberedShape<>(dataFolder.resolve("iceberg-columns"), pipeline, sink, Shape.class)
                                .find(
                                        () -> askWithPatience(sink),
                                        known -> known.store().equals(sink.store()));
            }
            return new TableColumns(sink.location(), shape.map(Shape::columns).orElse(List.of()), null);
        } catch (IOException e) {
            return new TableColumns(sink.location(), List.of(), Failures.describe(e));
        }
    }

    /**
     * Checks that the table has a time partition, for a sink that lists no partitions itself. If the catalog is down, upkeep
     * checks later.
     */
    static void requireTimePartition(IcebergSinkDefinition sink) {
        try {
            if (askWithPatience(
                            sink, table -> PartitionTime.of(table.spec(), null).isPresent())
                    .filter(hasTime -> hasTime)
                    .isEmpty()) {
                throw NewIcebergTable.lacksTime(sink);
            }
        } catch (IOException ignored) {
            // The pipeline must start and take lines even while the store is down.
        }
    }

    private static Optional<Shape> askWithPatience(IcebergSinkDefinition sink) throws IOException {
        return askWithPatience(sink, table -> new Shape(sink.store(), IcebergTypes.writableColumns(table.schema())));
    }

    private static <T> Optional<T> askWithPatience(IcebergSinkDefinition sink, Function<BaseTable, T> question)
            throws IOException {
        FutureTask<Optional<T>> answer = new FutureTask<>(() -> {
            try (CatalogTable table = new CatalogTable(sink.catalog(), sink.table())) {
                return table.find().map(question);
            }
        });
        Daemons.executor("iceberg-columns").execute(answer);
        try {
            return answer.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new IOException(Failures.describe(e), e);
        } catch (TimeoutException e) {
            throw new IOException("The catalog " + sink.catalog() + " does not answer.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    @Override
    public String store() {
        return "Iceberg";
    }

    @Override
    public List<ColumnDefinition> columns() {
        return stored.stream()
                .map(column -> ColumnDefinition.plain(location, column))
                .toList();
    }

    @Override
    public Predicate<String> keyAmong(List<ColumnDefinition> columns) {
        return name -> false;
    }

    /** Does nothing, because the sink checks the rows against the table when it opens the table. */
    @Override
    public void check(Schema rows) {}
}
