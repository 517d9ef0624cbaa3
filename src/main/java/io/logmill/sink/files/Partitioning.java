package io.logmill.sink.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.logmill.api.BatchHandler;
import io.logmill.config.yaml.Location;
import io.logmill.delivery.partitions.Partitions;
import io.logmill.format.HivePaths;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.row.ColumnVector;
import io.logmill.row.DataType;
import io.logmill.row.DeadLetter;
import io.logmill.row.Excerpt;
import io.logmill.row.Micros;
import io.logmill.row.Reason;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import io.logmill.sink.files.FileSinkDefinition.Partition;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A sink's {@code partition-by}, bound to the pipeline's columns. */
final class Partitioning implements Partitions<String> {
    private static final String RECEIVED = "meta.received";

    /** The number of bytes in a path that are reserved for the file's own name. */
    private static final int FILE_NAME_BYTES = 100;

    private final int maxPathBytes;
    private final List<Level> levels = new ArrayList<>();
    private final List<Integer> storedColumns;

    /**
     * One level of folders.
     *
     * @param column -1 for the receive time
     */
    record Level(String name, int column, @Nullable DateTimeFormatter format) {
        @Nullable
        String valueOf(RowBatch rows, int row) {
            if (column < 0) {
                return requireNonNull(format)
                        .format(Micros.toInstant(rows.origin(row).receivedMicros()));
            }
            ColumnVector vector = rows.vector(column);
            if (!vector.hasValue(row)) {
                return null;
            }
            if (format == null) {
                return vector.toText(row);
            }
            return vector.type().kind() == DataType.Kind.DATE
                    ? format.format(LocalDate.ofEpochDay(vector.getLong(row)).atStartOfDay(format.getZone()))
                    : format.format(Micros.toInstant(vector.getLong(row)));
        }

        /** A cheap test of whether two rows have the same source value, which saves calling {@link #valueOf} for most rows. */
        boolean hasSameSource(RowBatch rows, int row, int other) {
            return column < 0
                    ? rows.origin(row).receivedMicros() == rows.origin(other).receivedMicros()
                    : rows.vector(column).isSame(row, other);
        }
    }

    Partitioning(List<Partition> partitions, Schema schema, Folder table) {
        this.maxPathBytes = table.maxPathBytes() - FILE_NAME_BYTES;
        List<Integer> stored =
                new ArrayList<>(IntStream.range(0, schema.size()).boxed().toList());
        for (Partition partition : partitions) {
            if (levels.stream().anyMatch(level -> level.name().equalsIgnoreCase(partition.name()))) {
                throw partition
                        .location()
                        .error("the partition '" + partition.name() + "' is listed twice. Remove one.");
            }
            levels.add(bind(partition, schema));
            // Hive does not allow a partition column in the files as well.
            stored.remove(Integer.valueOf(schema.indexOf(partition.name())));
        }

        this.storedColumns = List.copyOf(stored);
    }

    private static Level bind(Partition partition, Schema schema) {
        Location location = partition.location();
        DateTimeFormatter format = partition.format();
        int column = schema.indexOf(partition.from());
        if (column < 0 && !partition.from().equalsIgnoreCase(RECEIVED)) {
            throw location.error("the partition '" + partition.name() + "' reads " + Excerpt.quote(partition.from())
                    + ", which is not a column. Set 'from' to " + RECEIVED + " or one of "
                    + String.join(", ", schema.names()) + ".");
        }
        DataType type = column < 0
                ? DataType.of(DataType.Kind.TIMESTAMP)
                : schema.column(column).type();
        if (format != null && !type.isTime()) {
            throw location.error(
                    "'format' needs a date or timestamp, and '" + partition.from() + "' is " + type + ". Remove it.");
        }
        if (format == null
                && (type.kind() == DataType.Kind.TIMESTAMP
                        || type.kind() == DataType.Kind.BINARY
                        || type.isCollection())) {
            throw location.error(
                    "a " + type + " cannot name a folder as it is. Partition by another column, or a time as in "
                            + "{name: dt, from: ts, format: yyyy-MM-dd}.");
        }
        int namesake = schema.indexOf(partition.name());
        boolean keepsValue = format == null
                || (type.kind() == DataType.Kind.DATE
                        && format.format(LocalDate.of(2001, 2, 3).atStartOfDay(format.getZone()))
                                .equals("2001-02-03"));
        if (namesake >= 0 && (namesake != column || !keepsValue)) {
            throw location.error(
                    "the partition '" + partition.name() + "' would replace the column of that name with other values. "
                            + "Give it a name of its own, as in {name: dt, from: " + partition.from() + "}.");
        }
        return new Level(partition.name(), column, format);
    }

    @Override
    public boolean followsPrevious(RowBatch rows, int row) {
        for (Level level : levels) {
            if (!level.hasSameSource(rows, row, row - 1)) {
                return false;
            }
        }
        return true;
    }

    /** The row's folder: "" for an unpartitioned table, and otherwise a path that ends in a slash. */
    @Override
    public @Nullable String of(ParsedBatch batch, int row, BatchHandler<DeadLetter> refused) throws IOException {
        StringBuilder path = new StringBuilder();
        int pathBytes = 0;
        for (Level level : levels) {
            String name = HivePaths.folderName(level.name(), level.valueOf(batch.rows(), row));
            int nameBytes = name.getBytes(UTF_8).length;
            pathBytes += nameBytes + 1;
            if (nameBytes > Folder.MAX_NAME_BYTES || pathBytes > maxPathBytes) {
                String column = level.column() < 0
                        ? null
                        : batch.rows().schema().column(level.column()).name();
                String excess = nameBytes > Folder.MAX_NAME_BYTES
                        ? " is longer than 255 bytes"
                        : " makes the path longer than the store allows";
                refused.accept(batch.refuse(
                        row, Reason.SINK_REJECTED, "the partition folder " + Excerpt.quote(name) + excess, column));
                return null;
            }
            path.append(name).append('/');
        }
        return path.toString();
    }

    /** The columns that go into the files. */
    List<Integer> storedColumns() {
        return storedColumns;
    }
}
