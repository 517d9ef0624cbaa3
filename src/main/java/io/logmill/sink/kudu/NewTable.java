package io.logmill.sink.kudu;

import io.logmill.config.ColumnDefinition;
import io.logmill.row.Column;
import io.logmill.row.DataType;
import io.logmill.row.Excerpt;
import io.logmill.row.Micros;
import io.logmill.row.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kudu.ColumnSchema;
import org.apache.kudu.client.CreateTableOptions;

/** The table that a sink's {@code create} describes. */
public final class NewTable {
    private static final Set<DataType.Kind> NOT_IN_KEYS = EnumSet.of(
            DataType.Kind.BOOL, DataType.Kind.FLOAT, DataType.Kind.DOUBLE, DataType.Kind.ARRAY, DataType.Kind.MAP);

    private final KuduSinkDefinition.Create create;
    private final List<Column> key = new ArrayList<>();
    private final List<Column> others = new ArrayList<>();

    /** Throws {@link ConfigException} if the key does not fit the columns. */
    public NewTable(KuduSinkDefinition.Create create, List<ColumnDefinition> columns) {
        this.create = create;
        columns.forEach(column -> others.add(column.column()));
        if (create.key().isEmpty()) {
            for (Identity part : Identity.values()) {
                key.add(columns.stream()
                        .filter(column -> part.source().equals(column.metadata()))
                        .map(ColumnDefinition::column)
                        .findFirst()
                        .orElseGet(() -> identityColumn(part)));
            }
        }
        for (String name : create.key()) {
            key.add(keyColumn(name));
        }
        if (create.range() != null) {
            addToKey(create.range());
        }
        others.removeAll(key);
        for (Column column : key) {
            if (NOT_IN_KEYS.contains(column.type().kind())) {
                throw create.location()
                        .error("Kudu allows no " + column.type() + " in a key. Take '" + column.name()
                                + "' out of it.");
            }
        }
    }

    /**
     * Adds the time column to the key, because Kudu partitions only by key columns. With the time first, new rows land at the end
     * of a tablet, where writing is cheapest.
     */
    private void addToKey(KuduSinkDefinition.Range range) {
        Column time = timeColumn(range, new Schema(others));
        if (create.key().isEmpty()) {
            key.add(0, time);
        } else if (!key.contains(time)) {
            throw range.location()
                    .error("Kudu needs the range's column '" + time.name() + "' in the key. Add it to 'key'.");
        }
    }

    /** Throws {@link ConfigException} if the range does not fit the columns. */
    static Column timeColumn(KuduSinkDefinition.Range range, Schema columns) {
        int index = columns.indexOf(range.column());
        if (index < 0 || !columns.column(index).type().isTime()) {
            throw range.location()
                    .error(
                            "a range needs a date or timestamp column, and " + Excerpt.quote(range.column())
                                    + " is none. For the receive time, add a column such as {name: received, from: meta.received}.");
        }
        Column time = columns.column(index);
        if (time.type().kind() == DataType.Kind.DATE
                && range.every().toSeconds() % Duration.ofDays(1).toSeconds() != 0) {
            throw range.location().error("the column '" + time.name() + "' is a date, so 'every' must be whole days.");
        }
        return time;
    }

    private Column identityColumn(Identity part) {
        if (new Schema(others).indexOf(part.column().name()) >= 0) {
            throw create.location()
                    .error("the column '" + part.column().name() + "' has the name of a part of the row's identity. "
                            + "Rename it, or give create a 'key'.");
        }
        return part.column();
    }

    private Column keyColumn(String name) {
        int index = new Schema(others).indexOf(name);
        if (index >= 0) {
            return others.get(index);
        }
        Identity part = Identity.named(name.replace('.', '_'));
        if (part == null) {
            throw create.location()
                    .error("the key names " + Excerpt.quote(name) + ", which is not a column. Use "
                            + String.join(", ", new Schema(others).names())
                            + ", meta.stream, meta.offset, meta.index or meta.match.");
        }
        return identityColumn(part);
    }

    public List<Column> key() {
        return List.copyOf(key);
    }

    public List<Column> others() {
        return List.copyOf(others);
    }

    public boolean isKey(String column) {
        return new Schema(key).indexOf(column) >= 0;
    }

    org.apache.kudu.Schema schema() {
        return new org.apache.kudu.Schema(Stream.concat(
                        key.stream().map(column -> KuduTypes.toKudu(column, true)),
                        others.stream().map(column -> KuduTypes.toKudu(column, false)))
                .toList());
    }

    /**
     * Returns the options for creating the table. A table with ranges starts with the current range, because Kudu would otherwise
     * give it one range for all time.
     */
    CreateTableOptions options(Instant now) {
        CreateTableOptions options = new CreateTableOptions().setRangePartitionColumns(List.of());
        KuduSinkDefinition.Range range = create.range();
        if (range != null) {
            ColumnSchema column = schema().getColumnByIndex(new Schema(key).indexOf(range.column()));
            TimeRange first = TimeRange.around(Micros.of(now), range.every());
            options.setRangePartitionColumns(List.of(column.getName()))
                    .addRangePartition(first.lower(schema(), column), first.upper(schema(), column));
        }
        if (create.hashBuckets() > 1) {
            options.addHashPartitions(new Schema(key).names(), create.hashBuckets());
        }
        Integer replicas = create.replicas();
        return replicas == null ? options : options.setNumReplicas(replicas);
    }
}
