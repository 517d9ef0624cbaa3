package io.logmill.config;

import io.logmill.config.yaml.Location;
import io.logmill.row.Column;
import io.logmill.row.DataType;
import io.logmill.row.TimeFormat;
import io.logmill.row.TimeLayout;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One column of a pipeline file.
 *
 * @param from names or numbers of fields, to be joined by spaces; empty if the column reads metadata or the field of its own name
 * @param escapes which of the escapes in its text are resolved
 * @param expr the expression that computes the column, if it reads neither a field nor metadata
 */
public record ColumnDefinition(
        Location location,
        Column column,
        List<String> from,
        @Nullable Metadata metadata,
        TimeFormat timeFormat,
        List<String> nullIf,
        Escapes escapes,
        @Nullable String expr) {
    static final String WILDCARD = "*";
    static final String REST = "meta.rest";

    public enum Escapes {
        NONE,
        /** Resolves a backslash before a quote or a backslash, which web servers write by default. */
        QUOTES,
        /** Also resolves a backslash before a bar, an equals sign, a comma or a semicolon. */
        SEPARATORS,
        /** Also resolves the escapes of control characters, which nginx writes under {@code escape=json}. */
        JSON
    }

    public ColumnDefinition(
            Location location,
            Column column,
            List<String> from,
            @Nullable Metadata metadata,
            TimeFormat timeFormat,
            List<String> nullIf,
            Escapes escapes) {
        this(location, column, from, metadata, timeFormat, nullIf, escapes, null);
    }

    /** The entry {@code '*'}, which stands for the parser's own columns until the pipeline is compiled. */
    public static ColumnDefinition wildcard(Location location) {
        return plain(location, new Column(WILDCARD, DataType.STRING, false));
    }

    public boolean isWildcard() {
        return column.name().equals(WILDCARD);
    }

    /** A column that reads the field of its own name with every default. */
    public static ColumnDefinition plain(Location location, Column column) {
        return new ColumnDefinition(location, column, List.of(), null, TimeFormat.ISO_IN_UTC, List.of(), Escapes.NONE);
    }

    public static @Nullable ColumnDefinition named(String name, List<ColumnDefinition> columns) {
        return columns.stream()
                .filter(other -> other.column().name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(null);
    }

    public boolean readsFields() {
        return metadata == null && expr == null;
    }

    /** Whether the column holds the keys that no other column reads. */
    public boolean readsRest() {
        return from.size() == 1 && from.get(0).equalsIgnoreCase(REST);
    }

    /** The fields that the column reads. */
    public List<String> fields() {
        return from.isEmpty() ? List.of(column.name()) : from;
    }

    public ColumnDefinition asRequired() {
        return new ColumnDefinition(
                location,
                new Column(column.name(), column.type(), true),
                from,
                metadata,
                timeFormat,
                nullIf,
                escapes,
                expr);
    }

    public ColumnDefinition readingHeader(String name) {
        return new ColumnDefinition(
                location,
                column,
                List.of(),
                new Metadata(Metadata.Kind.HEADER, name),
                timeFormat,
                nullIf,
                Escapes.NONE);
    }

    /**
     * Returns this column set up to read a value that was already typed, or stored in the column's own time format. If the column
     * has no such format and {@code mayBeMillis} is set, a number is read as milliseconds since 1970.
     */
    public ColumnDefinition readingStored(String field, boolean mayBeMillis) {
        Stream<TimeLayout> own = timeFormat.hasOwnLayouts() || !mayBeMillis
                ? timeFormat.layouts().stream()
                : Stream.of(TimeLayout.named("epoch-millis", Locale.ENGLISH));
        TimeFormat format = new TimeFormat(
                Stream.concat(TimeFormat.ISO_IN_UTC.layouts().stream(), own)
                        .distinct()
                        .toList(),
                timeFormat.zone(),
                timeFormat.overlap());
        return new ColumnDefinition(location, column, List.of(field), null, format, nullIf, Escapes.NONE);
    }

    /** Another column that reads the same fields in the same way. */
    public ColumnDefinition as(Location place, Column other) {
        return new ColumnDefinition(place, other, fields(), metadata, timeFormat, nullIf, escapes);
    }

    ColumnDefinition reading(List<String> fields) {
        return new ColumnDefinition(location, column, fields, metadata, timeFormat, nullIf, escapes);
    }

    public ColumnDefinition inZone(ZoneId zone) {
        TimeFormat format = new TimeFormat(timeFormat.layouts(), zone, timeFormat.overlap());
        return new ColumnDefinition(location, column, from, metadata, format, nullIf, escapes);
    }
}
