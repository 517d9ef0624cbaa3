package io.logmill.runtime;

import io.logmill.config.ColumnDefinition;
import io.logmill.config.FileSinkDefinition;
import io.logmill.config.HiveTable;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Column;
import io.logmill.row.DataType;
import io.logmill.row.Schema;
import io.logmill.storage.Folder;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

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
                    checkColumns(running.schema(), edited.columns(), remedy);
                    List<String> names = List.copyOf(
                            HiveTable.of(before, running.schema()).columns().keySet());
                    if (after.format().isDelimited()
                            && Collections.indexOfSubList(
                                            List.copyOf(HiveTable.of(after, edited.schema())
                                                    .columns()
                                                    .keySet()),
                                            names)
                                    != 0) {
                        throw after.location()
                                .error("this format knows columns by position, and they no longer begin with " + names
                                        + remedy);
                    }
                }
            }
        }
    }

    private static void checkLayout(FileSinkDefinition before, FileSinkDefinition after, String remedy) {
        if (!partitionNames(before).equals(partitionNames(after))) {
            throw after.location()
                    .error("partition-by changes from " + partitionNames(before) + " to " + partitionNames(after)
                            + remedy);
        }
        if (before.format() != after.format()
                || !before.text().delimiters().equals(after.text().delimiters())
                || !before.text().signature().equals(after.text().signature())) {
            throw after.location().error("the format or its delimiters change" + remedy);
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
