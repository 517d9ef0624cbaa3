package io.logmill.testing;

import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads what Logmill wrote with someone else's reader. */
public final class DuckDb {
    private DuckDb() {}

    public static List<String> query(String sql) {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false");
            List<String> rows = new ArrayList<>();
            if (statement.execute(sql)) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    List<Object> row = new ArrayList<>();
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.add(result.getObject(column));
                    }
                    rows.add(Cells.join(row));
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Selects from every Parquet file below a folder, hidden or not; no rows if there is none. */
    public static List<String> select(String columns, Path table) {
        return files(table, ".parquet").isEmpty()
                ? List.of()
                : query("SELECT " + columns + " FROM read_parquet('" + table
                        + "/**/*.parquet', hive_partitioning = true, union_by_name = true)");
    }

    /** Selects from every dead letter below a folder. */
    public static List<String> deadLetters(String columns, Path folder) {
        return files(folder, ".jsonl").isEmpty()
                ? List.of()
                : query("SELECT " + columns + " FROM read_json('" + folder
                        + "/**/*.jsonl', format = 'newline_delimited', "
                        + "union_by_name = true, maximum_object_size = 200000000)");
    }

    /** The files below a folder, which the service may be changing. */
    public static List<Path> files(Path folder, String suffix) {
        File[] children = Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]);
        return Stream.of(children)
                .flatMap(child ->
                        child.isDirectory() ? files(child.toPath(), suffix).stream() : Stream.of(child.toPath()))
                .filter(file -> file.toString().endsWith(suffix))
                .sorted()
                .toList();
    }
}
