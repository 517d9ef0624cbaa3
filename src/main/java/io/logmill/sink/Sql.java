package io.logmill.sink;

import io.logmill.row.Excerpt;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Builds parts of statements for Hive and Impala, quoted so that text from users is never read as SQL. */
public final class Sql {
    private Sql() {}

    public static List<String> pairs(Map<String, String> properties) {
        return properties.entrySet().stream()
                .map(pair -> string(pair.getKey()) + " = " + string(pair.getValue()))
                .toList();
    }

    public static String list(List<String> items) {
        return "(\n  " + String.join(",\n  ", items) + "\n)";
    }

    public static String tableName(String text) {
        return name(text.replaceAll("\\W", "_").toLowerCase(Locale.ROOT));
    }

    public static String name(String text) {
        return "`" + text.replace("`", "``") + "`";
    }

    /**
     * Returns a string literal. Semicolons and ${...} are written as character codes, because clients split and expand them even
     * inside a string.
     */
    public static String string(String text) {
        return text.chars()
                .mapToObj(unit -> switch (unit) {
                    case '\\', '\'' -> "\\" + (char) unit;
                    case '\t' -> "\\t";
                    default ->
                        unit < ' ' || unit == ';' || unit == '$'
                                ? String.format(Locale.ROOT, "\\%03o", unit)
                                : String.valueOf((char) unit);
                })
                .collect(Collectors.joining("", "'", "'"));
    }

    public static String comment(String text) {
        return "-- " + Excerpt.of(text, 400).replace(';', '?') + "\n";
    }
}
