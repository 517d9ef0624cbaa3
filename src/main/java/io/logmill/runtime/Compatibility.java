package io.logmill.runtime;

import io.logmill.config.ColumnDefinition;
import io.logmill.config.FileSinkDefinition;
import io.logmill.config.HiveTable;
import io.logmill.config.RollupDefinition;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Column;
import io.logmill.row.DataType;
import io.logmill.row.Schema;
import io.logmill.sink.files.StoredColumns;
import io.logmill.storage.Folder;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Refuses an edit after which a table's new files could not be read together with its old ones. */
final class Compatibility {
    private Compatibility() {}

    /** Kudu sinks need no check here: they are held against their tables. */
    static void check(Pipeline running, Pipeline edited, Path dataFolder) {
        for (FileSinkDefinition before : fileSinks(running, dataFolder)) {
            for (FileSinkDefinition after : fileSinks(edited, dataFolder)) {
                String table = Folder.at(after.path()).location();
                if (Folder.at(before.path()).location().equals(table)) {
                    String remedy = ", which does not fit the files already in " + table
                            + ". Undo that, or give the sink a new path.";
                    checkLayout(before, after, remedy);
                    Schema earlier = StoredColumns.of(before, running).schema();
                    Schema later = StoredColumns.of(after, edited).schema();
                    checkColumns(
                            earlier,
                            after.rollup() == null
                                    ? edited.columns()
                                    : later.columns().stream()
                                            .map(column -> ColumnDefinition.plain(after.location(), column))
                                            .toList(),
                            remedy);
                    if (after.format().isDelimited()
                            && Collections.indexOfSubList(positions(after, later), positions(before, earlier)) != 0) {
                        throw after.location()
                                .error("this format knows columns by position, and they no longer begin with "
                                        + positions(before, earlier) + remedy);
                    }
                }
            }
        }
    }

    private static List<String> positions(FileSinkDefinition sink, Schema schema) {
        return List.copyOf(HiveTable.of(sink, schema).columns().keySet());
    }

    private static void checkLayout(FileSinkDefinition before, FileSinkDefinition after, String remedy) {
        if (!partitionNames(before).equals(partitionNames(after))) {
            throw after.location()
                    .error("partition-by changes from " + partitionNames(before) + " to " + partitionNames(after)
                            + remedy);
        }
        if (before.format() != after.format()
                || !Objects.equals(before.tsfile(), after.tsfile())
                || !before.text().delimiters().equals(after.text().delimiters())
                || !before.text().signature().equals(after.text().signature())) {
            throw after.location().error("the format or its delimiters change" + remedy);
        }
        RollupDefinition earlier = before.rollup();
        RollupDefinition later = after.rollup();
        if (earlier == null ? later != null : later == null || !later.continues(earlier)) {
            throw after.location().error("the rollup changes by more than a new aggregate" + remedy);
        }
        if (before.timestamps() != after.timestamps()) {
            throw after.location()
                    .error("'timestamps' changes from " + before.timestamps() + " to " + after.timestamps() + remedy);
        }
    }

    private static void checkColumns(Schema before, List<ColumnDefinition> after, String remedy) {
        for (ColumnDefinition definition : after) {
            Column column = definition.column();
            int index = before.indexOf(column.name());
            if (index < 0 && column.required()) {
                throw definition.location().error("the new column '" + column.name() + "' is required" + remedy);
            }
            DataType earlier = index < 0 ? column.type() : before.column(index).type();
            // Parquet stores every kind of text alike.
            if (!earlier.equals(column.type())
                    && !(earlier.isText() && column.type().isText())) {
                throw definition
                        .location()
                        .error("the column '" + column.name() + "' changes from " + earlier + " to " + column.type()
                                + remedy);
            }
        }
    }

    private static List<String> partitionNames(FileSinkDefinition sink) {
        return sink.partitionBy().stream()
                .map(partition -> partition.name().toLowerCase(Locale.ROOT))
                .toList();
    }

    private static List<FileSinkDefinition> fileSinks(Pipeline pipeline, Path dataFolder) {
        return Sinks.definitions(pipeline.definition(), dataFolder).stream()
                .filter(FileSinkDefinition.class::isInstance)
                .map(FileSinkDefinition.class::cast)
                .toList();
    }
}
