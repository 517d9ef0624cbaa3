package io.logmill.sink.files;

import io.logmill.api.BatchHandler;
import io.logmill.concurrent.Daemons;
import io.logmill.config.ColumnDefinition;
import io.logmill.config.yaml.Location;
import io.logmill.delivery.Failures;
import io.logmill.delivery.Sink;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Schema;
import io.logmill.sink.SinkResources;
import io.logmill.sink.SinkType;
import io.logmill.sink.files.layout.SinkLayout;
import io.logmill.sink.files.layout.TableLayout;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Sinks of {@code type: files}. */
public final class FileSinkType implements SinkType<FileSinkDefinition> {
    private static final Duration TABLE_PATIENCE = Duration.ofSeconds(10);

    @Override
    public String type() {
        return "files";
    }

    @Override
    public Class<FileSinkDefinition> definitionClass() {
        return FileSinkDefinition.class;
    }

    @Override
    public FileSinkDefinition read(Entry entry) {
        return FileSinkKeys.read(entry);
    }

    @Override
    public Sink open(FileSinkDefinition definition, Pipeline pipeline, SinkResources resources) {
        return new FileSink(definition, Folder.at(definition.path()), pipeline, resources);
    }

    /**
     * Checks that new files will be readable together with the old ones. A table that no sink is writing is checked when it is
     * opened instead.
     */
    @Override
    public void checkChange(Sink running, FileSinkDefinition edited, Pipeline editedPipeline) {
        String table = Folder.at(edited.path()).location();
        if (running instanceof FileSink before && before.table().location().equals(table)) {
            TableLayout.Conflict conflict = before.layout()
                    .conflictWith(
                            edited, StoredColumns.of(edited, editedPipeline).schema());
            if (conflict != null) {
                throw placeOf(conflict, edited, editedPipeline).error(conflict.describe(table));
            }
        }
    }

    private static Location placeOf(TableLayout.Conflict conflict, FileSinkDefinition sink, Pipeline pipeline) {
        return pipeline.columns().stream()
                .filter(column ->
                        sink.rollup() == null && column.column().name().equals(conflict.column()))
                .map(ColumnDefinition::location)
                .findFirst()
                .orElse(sink.location());
    }

    /** Writes the table's DDL. A table that already has files may hold more columns than its pipeline, and in another order. */
    @Override
    public String ddl(FileSinkDefinition sink, Pipeline pipeline, String tableName, BatchHandler<String> warnings)
            throws IOException, InterruptedException {
        Schema columns = StoredColumns.of(sink, pipeline).schema();
        FutureTask<Schema> stored =
                new FutureTask<>(new SinkLayout(Folder.at(sink.path()), sink, columns)::peekColumns);
        Daemons.executor("table-layout").execute(stored);
        try {
            columns = stored.get(TABLE_PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            warnings.accept("The statement for the sink " + sink.name()
                    + " has the pipeline's columns, which may not be the table's: "
                    + (e instanceof TimeoutException ? sink.path() + " does not answer." : Failures.describe(e)));
        }
        return HiveDdl.of(tableName, sink, columns);
    }
}
