package io.logmill.benchmark;

import io.logmill.testing.DuckDb;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The whole job in DuckDB, from a file to Snappy Parquet, and the digest by which all contenders' rows are compared. */
final class DuckDbJob {
    private DuckDbJob() {}

    static void run(LogFile log, Path folder) {
        Workload workload = log.workload();
        String names = joined(workload, field -> "'" + field.name() + "'");
        String source = workload == Workload.DELIMITED
                ? "read_csv('%s', header = false, auto_detect = false, columns = {%s})"
                        .formatted(log.path(), joined(workload, field -> "'" + field.name() + "': 'VARCHAR'"))
                : "(SELECT unnest(regexp_extract(line, '%s', [%s])) FROM %s) WHERE %s <> ''"
                        .formatted(
                                workload.pattern(),
                                names,
                                lines(log.path().toString()),
                                workload.fields().get(0).name());
        DuckDb.query("COPY (SELECT %s FROM %s) TO '%s/rows.parquet' (FORMAT parquet, COMPRESSION snappy)"
                .formatted(joined(workload, field -> typed(workload, field) + " AS " + field.name()), source, folder));
    }

    /** The lines of text files, as a table with the column {@code line}. */
    static String lines(String glob) {
        return "read_csv('%s', header = false, auto_detect = false, delim = e'\\x01', quote = '', escape = '', columns = {'line': 'VARCHAR'})"
                .formatted(glob);
    }

    /** The count of the rows below a folder, and a sum over all their values. */
    static String digest(Workload workload, Path folder) {
        String values = joined(
                workload, field -> field.type().equals("timestamp") ? "epoch_us(" + field.name() + ")" : field.name());
        return DuckDb.select("count(*), sum(hash(" + values + "))", folder).get(0);
    }

    private static String typed(Workload workload, Workload.Field field) {
        String name = field.name();
        return switch (field.type()) {
            case "int32" -> "try_cast(" + name + " AS INTEGER)";
            case "int64" -> "try_cast(" + name + " AS BIGINT)";
            // Without %z, which would take DuckDB through ICU and slow it down.
            case "timestamp" ->
                workload.hasIsoTimes() ? name + "::TIMESTAMP" : "strptime(" + name + ", '%d/%b/%Y:%H:%M:%S +0000')";
            default -> name;
        };
    }

    private static String joined(Workload workload, Function<Workload.Field, String> part) {
        return workload.fields().stream().map(part).collect(Collectors.joining(", "));
    }
}
