package io.logmill.sink.files;

import static io.logmill.sink.Sql.comment;
import static io.logmill.sink.Sql.list;
import static io.logmill.sink.Sql.name;
import static io.logmill.sink.Sql.pairs;
import static io.logmill.sink.Sql.string;
import static io.logmill.sink.Sql.tableName;
import static java.util.Objects.requireNonNull;

import io.logmill.config.format.FormatKind;
import io.logmill.config.format.Timestamps;
import io.logmill.row.Schema;
import io.logmill.sink.files.metastore.HiveTable;
import io.logmill.sink.files.metastore.MetastoreDefinition;
import java.util.List;
import java.util.Map;

/** Writes the statement that makes a table of files known to Hive. */
final class HiveDdl {
    private HiveDdl() {}

    /** Returns the statement. If the sink names a table in the metastore, that name is used instead of {@code name}. */
    static String of(String name, FileSinkDefinition sink, Schema schema) {
        if (!sink.format().isKnownToHive()) {
            return comment("Hive has no reader for the format of the sink " + sink.name()
                    + ". load copies its files into a table that it can read.");
        }
        HiveTable table = HiveTable.of(sink, schema);
        MetastoreDefinition metastore = sink.metastore();
        String tableName =
                metastore == null ? tableName(name) : name(metastore.database()) + "." + name(metastore.table());
        StringBuilder sql = new StringBuilder(comment("Hive, for the sink " + sink.name()));
        if (sink.format() == FormatKind.PARQUET
                && sink.timestamps() == Timestamps.INT64
                && table.columns().values().stream().anyMatch(type -> type.contains("TIMESTAMP"))) {
            sql.append(comment("Hive 3 cannot read these times. Hive 4 and Impala show them in their own time zone."));
            sql.append(comment("For UTC in all three, give the sink timestamps: int96 before it writes any file."));
            sql.append(comment("Otherwise run Hive's JVMs with -Duser.timezone=UTC, and SET TIMEZONE=UTC in Impala."));
        }
        if (sink.rollup() != null) {
            sql.append(comment("The rows are partial: a query must group and merge them."));
        }
        if (!sink.text().signature().isEmpty()) {
            sql.append(comment(
                    "Queries need the setting base64.text.input.format.signature, with the signature of the sink."));
        }
        if (!table.partitions().isEmpty() && metastore == null) {
            sql.append(comment("MSCK REPAIR TABLE " + tableName + " finds new partitions."));
        }
        if (metastore == null) {
            sql.append(comment("Impala sees new files after REFRESH " + tableName + "."));
        }
        sql.append("CREATE EXTERNAL TABLE IF NOT EXISTS " + tableName + " " + list(fields(table.columns())) + "\n");
        if (!table.partitions().isEmpty()) {
            sql.append("PARTITIONED BY " + list(fields(table.partitions())) + "\n");
        }
        return sql + rowFormat(sink.format(), table) + "STORED AS " + storedAs(sink.format(), table.storage())
                + "\nLOCATION " + string(table.location())
                + (table.tableProperties().isEmpty() ? "" : "\nTBLPROPERTIES " + list(pairs(table.tableProperties())))
                + ";\n";
    }

    private static String rowFormat(FormatKind format, HiveTable table) {
        Map<String, String> properties = table.serdeProperties();
        if (format == FormatKind.PARQUET || format == FormatKind.ORC) {
            return "";
        } else if (format == FormatKind.TEXT && properties.size() == 2 && properties.containsValue("\\N")) {
            return "ROW FORMAT DELIMITED FIELDS TERMINATED BY " + string(requireNonNull(properties.get("field.delim")))
                    + "\n";
        }
        return "ROW FORMAT SERDE " + string(table.storage().serde()) + "\n"
                + (properties.isEmpty() ? "" : "WITH SERDEPROPERTIES " + list(pairs(properties)) + "\n");
    }

    private static String storedAs(FormatKind format, HiveTable.Storage storage) {
        return switch (format) {
            case TEXT, JSONL -> "TEXTFILE";
            case BASE64 ->
                "INPUTFORMAT " + string(storage.inputFormat()) + "\nOUTPUTFORMAT " + string(storage.outputFormat());
            default -> format.name();
        };
    }

    private static List<String> fields(Map<String, String> types) {
        return types.entrySet().stream()
                .map(field -> name(field.getKey()) + " " + field.getValue())
                .toList();
    }
}
