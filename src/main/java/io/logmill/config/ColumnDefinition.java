package io.logmill.config;

import io.logmill.row.Column;
import io.logmill.row.TimeFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column of a pipeline file.
 *
 * @param from a field's name or number; null when the column reads metadata or the field of its own name
 */
public record ColumnDefinition(
        Location location,
        Column column,
        @Nullable String from,
        @Nullable Metadata metadata,
        TimeFormat timeFormat,
        List<String> nullIf) {

    /** A column that reads the field of its own name with every default. */
    public static ColumnDefinition plain(Location location, Column column) {
        return new ColumnDefinition(location, column, null, null, TimeFormat.ISO_IN_UTC, List.of());
    }

    public ColumnDefinition asRequired() {
        return new ColumnDefinition(
                location, new Column(column.name(), column.type(), true), from, metadata, timeFormat, nullIf);
    }
}
