package io.logmill.sink.kudu;

import static io.logmill.sink.Sql.comment;
import static io.logmill.sink.Sql.list;
import static io.logmill.sink.Sql.name;
import static io.logmill.sink.Sql.pairs;
import static io.logmill.sink.Sql.tableName;

import io.logmill.format.HiveTypes;
import io.logmill.row.Column;
import io.logmill.row.DataType;
import io.logmill.row.Micros;
import io.logmill.row.Schema;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the statement that makes a Kudu table known to Impala. */
final class ImpalaDdl {
    private ImpalaDdl() {}

    /**
     * Returns the statement. Impala names the Kudu tables that it creates {@code impala::DATABASE.TABLE}. A table with any other
     * name can only be mapped, and Impala then takes its columns from Kudu.
     *
     * @param key the key columns; empty if the sink does not create the table
     */
    static String of(KuduSinkDefinition sink, List<Column> key, List<Column> others) {
        List<String> columns = new ArrayList<>();
        Stream.concat(key.stream(), others.stream())
                .forEach(column -> columns.add(name(column.name()) + " "
                        + HiveTypes.nameOf(column.type().isCollection() ? DataType.STRING : column.type())
                        + (column.required() || key.contains(column) ? " NOT NULL" : "")));
        if (!key.isEmpty()) {
            columns.add("PRIMARY KEY ("
                    + key.stream().map(column -> name(column.name())).collect(Collectors.joining(", ")) + ")");
        }
        Map<String, String> properties =
                new LinkedHashMap<>(Map.of("kudu.master_addresses", String.join(",", sink.masters())));
        Matcher own = Pattern.compile("(impala::)?(\\w+)\\.(\\w+)").matcher(sink.table());
        String tableName = own.matches() ? name(own.group(2)) + "." + name(own.group(3)) : tableName(sink.table());
        KuduSinkDefinition.Create create = sink.create();
        String title = comment("Impala, for the sink " + sink.name());
        if (create == null || !own.matches() || own.group(1) == null) {
            properties.put("kudu.table_name", sink.table());
            return title + comment("Impala takes the columns from the Kudu table, which must exist:")
                    + columns.stream().map(column -> comment("  " + column)).collect(Collectors.joining())
                    + "CREATE EXTERNAL TABLE IF NOT EXISTS " + tableName + "\nSTORED AS KUDU\nTBLPROPERTIES "
                    + list(pairs(properties)) + ";\n";
        }
        if (create.replicas() != null) {
            properties.put("kudu.num_tablet_replicas", create.replicas().toString());
        }
        return title + "CREATE TABLE IF NOT EXISTS " + tableName + " " + list(columns) + "\n"
                + partitionsOf(create, key)
                + "STORED AS KUDU\nTBLPROPERTIES " + list(pairs(properties)) + ";\n";
    }

    /** Returns the partition clause. It has one range because Impala needs one, and the sink adds the others. */
    private static String partitionsOf(KuduSinkDefinition.Create create, List<Column> key) {
        List<String> levels = new ArrayList<>();
        if (create.hashBuckets() > 1) {
            levels.add("HASH PARTITIONS " + create.hashBuckets());
        }
        KuduSinkDefinition.Range range = create.range();
        if (range != null) {
            Column time = key.get(new Schema(key).indexOf(range.column()));
            TimeRange first = TimeRange.around(Micros.of(Instant.now()), range.every());
            levels.add("RANGE (" + name(time.name()) + ") (PARTITION " + literal(first.startMicros(), time)
                    + " <= VALUES < " + literal(first.endMicros(), time) + ")");
        }
        return levels.isEmpty() ? "" : "PARTITION BY " + String.join(", ", levels) + "\n";
    }

    private static String literal(long micros, Column time) {
        String form = time.type().kind() == DataType.Kind.DATE ? "'DATE' ''uuuu-MM-dd''" : "''uuuu-MM-dd HH:mm:ss''";
        return DateTimeFormatter.ofPattern(form, Locale.ROOT)
                .withZone(ZoneOffset.UTC)
                .format(Micros.toInstant(micros));
    }
}
