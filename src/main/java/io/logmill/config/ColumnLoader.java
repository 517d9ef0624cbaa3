package io.logmill.config;

import io.logmill.config.yaml.Location;
import io.logmill.config.yaml.YamlMap;
import io.logmill.config.yaml.YamlValue;
import io.logmill.row.Column;
import io.logmill.row.DataType;
import io.logmill.row.TimeFormat;
import io.logmill.row.TimeLayout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a pipeline's {@code columns}. */
public final class ColumnLoader {
    public static final String NAME = "[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]{0,127}";

    private ColumnLoader() {}

    /**
     * Reads the columns. A column that reads one of the parser's {@code offered} columns inherits the settings that it does not
     * give itself.
     */
    static List<ColumnDefinition> read(List<YamlValue> items, List<ColumnDefinition> offered) {
        Map<String, ColumnDefinition> columns = new LinkedHashMap<>();
        for (YamlValue item : items) {
            ColumnDefinition column = item.isScalar() ? readBare(item, offered) : readColumn(item.map(), offered);
            String name = column.column().name();
            ColumnDefinition earlier = columns.put(name.toLowerCase(Locale.ROOT), column);
            if (earlier != null) {
                throw item.location()
                        .error("the column '" + name + "' is also on line "
                                + earlier.location().line() + ". Rename or remove one; Hive ignores letter case.");
            }
        }
        return List.copyOf(columns.values());
    }

    private static ColumnDefinition readBare(YamlValue item, List<ColumnDefinition> offered) {
        return item.textOrEmpty().equals(ColumnDefinition.WILDCARD)
                ? ColumnDefinition.wildcard(item.location())
                : base(item.location(), readName(item), List.of(), offered);
    }

    static String readName(YamlValue value) {
        return value.matching(
                NAME, "Use letters, digits, '_' and '-'. To read a field with another name, add from: NAME.");
    }

    private static ColumnDefinition base(
            Location location, String name, List<String> from, List<ColumnDefinition> offered) {
        ColumnDefinition known =
                from.size() > 1 ? null : ColumnDefinition.named(from.isEmpty() ? name : from.get(0), offered);
        return known == null
                ? ColumnDefinition.plain(location, new Column(name, DataType.STRING, false))
                        .reading(from)
                : known.as(location, new Column(name, known.column().type(), false));
    }

    private static ColumnDefinition readColumn(YamlMap column, List<ColumnDefinition> offered) {
        Optional<DataType> declared = readType(column);
        column.allowing(
                "name",
                "type",
                "from",
                "expr",
                "required",
                "null-if",
                "unescape",
                "format",
                "zone",
                "locale",
                "dst-overlap");
        String name = readName(column.require("name", "status"));
        List<YamlValue> from = column.items("from");
        Metadata metadata = readMetadata(from);
        String expr = column.find("expr").map(YamlValue::text).orElse(null);
        if (expr != null && !from.isEmpty()) {
            throw column.location().error("the column '" + name + "' has both 'from' and 'expr'. Keep one.");
        }
        ColumnDefinition base = metadata == null
                ? base(
                        column.location(),
                        name,
                        from.stream().map(YamlValue::text).toList(),
                        expr == null ? offered : List.of())
                : ColumnDefinition.plain(column.location(), new Column(name, metadata.naturalType(), false));
        DataType type = typeOf(base, declared);
        if (metadata != null && metadata.kind() == Metadata.Kind.RECEIVED && !type.isTime() && !type.isText()) {
            throw column.location()
                    .error("meta.received cannot fill a column of type " + type + ". Use timestamp, date or string.");
        }
        return new ColumnDefinition(
                column.location(),
                new Column(name, type, column.bool("required", false)),
                base.from(),
                metadata,
                readTimeFormat(column, type, base.timeFormat()),
                column.find("null-if").isEmpty()
                        ? base.nullIf()
                        : column.items("null-if").stream()
                                .map(YamlValue::textOrEmpty)
                                .toList(),
                readEscapes(column, base.escapes()),
                expr);
    }

    private static ColumnDefinition.Escapes readEscapes(YamlMap column, ColumnDefinition.Escapes base) {
        if (column.find("unescape")
                .filter(value -> value.text().equalsIgnoreCase("separators"))
                .isPresent()) {
            return ColumnDefinition.Escapes.SEPARATORS;
        } else if (!column.bool("unescape", base != ColumnDefinition.Escapes.NONE)) {
            return ColumnDefinition.Escapes.NONE;
        }
        return base == ColumnDefinition.Escapes.NONE ? ColumnDefinition.Escapes.QUOTES : base;
    }

    private static DataType typeOf(ColumnDefinition column, Optional<DataType> declared) {
        boolean gathers = column.from().stream().anyMatch(path -> path.contains("[*]"));
        if (column.from().size() > 1
                && (gathers
                        || declared.filter(type -> type.kind() == DataType.Kind.MAP)
                                .isPresent())) {
            throw column.location()
                    .error("a list under 'from' can neither fill a map nor hold a path with [*]. Give one field.");
        } else if (!gathers && !column.readsRest()) {
            return declared.orElse(column.column().type());
        }
        DataType natural = gathers ? DataType.arrayOf(DataType.STRING) : DataType.mapOf(DataType.STRING);
        DataType type = declared.orElse(natural);
        if (type.kind() != natural.kind()) {
            throw column.location()
                    .error((gathers ? "a path with [*]" : ColumnDefinition.REST) + " cannot fill a column of type "
                            + type + ". Use a type such as '" + natural + "'.");
        }
        return type;
    }

    private static @Nullable Metadata readMetadata(List<YamlValue> from) {
        for (YamlValue source : from) {
            if (source.text().toLowerCase(Locale.ROOT).startsWith(Metadata.PREFIX)) {
                if (from.size() > 1) {
                    throw source.invalid(
                            "Only the parser's fields can be joined. Give the metadata a column of its own.");
                }
                return source.text().equalsIgnoreCase(ColumnDefinition.REST) ? null : source.as(Metadata::parse);
            }
        }
        return null;
    }

    /**
     * Reads a column's type. Inside braces, YAML splits a type such as decimal(10,2) at each comma, so the pieces are joined
     * again here.
     */
    private static Optional<DataType> readType(YamlMap column) {
        List<String> tail = column.entries().stream()
                .filter(entry -> entry.value().isEmpty())
                .map(entry -> entry.key().text())
                .filter(key -> key.matches("[\\w\\s]*[()>][\\d\\s)>]*"))
                .toList();
        return column.find("type").map(value -> {
            tail.forEach(column::remove);
            return value.as(text -> DataType.parse(tail.isEmpty() ? text : text + "," + String.join(",", tail)));
        });
    }

    private static TimeFormat readTimeFormat(YamlMap column, DataType type, TimeFormat base) {
        for (String key : List.of("format", "zone", "locale", "dst-overlap")) {
            if (!type.scalar().isTime() && column.find(key).isPresent()) {
                throw column.location()
                        .error("'" + key + "' has no meaning for a column of type " + type
                                + ". Remove it, or set type: timestamp or date.");
            }
        }
        Locale locale = column.find("locale").map(ColumnLoader::readLocale).orElse(Locale.ENGLISH);
        List<TimeLayout> layouts = column.items("format").stream()
                .map(value -> value.as(text -> TimeLayout.named(text, locale)))
                .toList();
        return new TimeFormat(
                layouts.isEmpty()
                        ? base.layouts().stream()
                                .map(layout -> column.find("locale").isEmpty() ? layout : layout.in(locale))
                                .toList()
                        : layouts,
                column.find("zone").map(YamlValue::zone).orElse(base.zone()),
                column.keyword("dst-overlap", base.overlap()));
    }

    private static Locale readLocale(YamlValue value) {
        Locale locale = Locale.forLanguageTag(value.text().replace('_', '-'));
        if (!List.of(Locale.getISOLanguages()).contains(locale.getLanguage())) {
            throw value.invalid("Use a language tag such as en, de or pt-BR.");
        }
        return locale;
    }
}
