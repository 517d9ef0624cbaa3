package io.logmill.pipeline;

import io.logmill.api.Parser;
import io.logmill.config.ColumnDefinition;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.yaml.Location;
import io.logmill.row.Column;
import io.logmill.row.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Supplies the columns of a pipeline that lists none: the columns that its parser offers, and a string column for each other field. */
public final class DefaultColumns {
    private DefaultColumns() {}

    /** Replaces {@code '*'} with the parser's own columns. A listed column with the same name as one of those takes its position. */
    public static List<ColumnDefinition> expand(
            List<ColumnDefinition> listed, PipelineDefinition definition, Parser parser) {
        if (listed.stream().noneMatch(ColumnDefinition::isWildcard)) {
            return listed;
        }
        List<ColumnDefinition> own = of(definition, parser);
        List<ColumnDefinition> columns = new ArrayList<>();
        for (ColumnDefinition column : listed) {
            if (column.isWildcard()) {
                own.forEach(parsers -> columns.add(Objects.requireNonNullElse(
                        ColumnDefinition.named(parsers.column().name(), listed), parsers)));
            } else if (ColumnDefinition.named(column.column().name(), own) == null) {
                columns.add(column);
            }
        }
        return List.copyOf(columns);
    }

    static List<ColumnDefinition> of(PipelineDefinition definition, Parser parser) {
        Location location = definition.parser().location();
        List<ColumnDefinition> offered = definition.offeredColumns();
        List<ColumnDefinition> columns = new ArrayList<>();
        offered.stream()
                .filter(column -> !parser.fieldNames().contains(column.fields().get(0)))
                .forEach(columns::add);
        for (String field : parser.fieldNames()) {
            offered.stream()
                    .filter(column -> column.fields().get(0).equals(field))
                    .forEach(columns::add);
            if (offered.stream().noneMatch(column -> column.fields().contains(field))) {
                columns.add(ColumnDefinition.plain(location, new Column(field, DataType.STRING, false)));
            }
        }
        List<String> names =
                columns.stream().map(column -> column.column().name()).toList();
        if (names.isEmpty()) {
            throw location.error("the parser names no fields, so it has no columns of its own. "
                    + "Add a list such as columns: [{name: id, type: int64}], or named groups to the pattern. "
                    + "To get the list from a sample of the lines, run: logmill suggest FILE");
        }
        if (names.stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct().count() < names.size()) {
            throw location.error(
                    "two of the groups " + names + " differ only in letter case, which Hive ignores. Rename one.");
        }
        return List.copyOf(columns);
    }
}
