package io.logmill.config;

import io.logmill.row.Column;
import io.logmill.row.DataType;
import io.logmill.row.TimeFormat;
import io.logmill.row.TimeLayout;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads a pipeline's {@code columns}. */
final class ColumnLoader {
    private ColumnLoader() {}

    static List<ColumnDefinition> read(List<YamlValue> items) {
        Map<String, ColumnDefinition> columns = new LinkedHashMap<>();
        for (YamlValue item : items) {
            ColumnDefinition column = item.isScalar()
                    ? ColumnDefinition.plain(item.location(), new Column(readName(item), DataType.STRING, false))
                    : readColumn(item.map());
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

    static String readName(YamlValue value) {
        return value.matching(
                "[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]{0,127}",
                "Use letters, digits, '_' and '-'. To read a field with another name, add from: NAME.");
    }

    private static ColumnDefinition readColumn(YamlMap column) {
        Optional<DataType> declared = readType(column);
        column.allowing("name", "type", "from", "required", "null-if", "format", "zone", "locale");
        String name = readName(column.require("name", "status"));
        Optional<YamlValue> from = column.find("from");
        Metadata metadata = from.filter(
                        value -> value.text().toLowerCase(Locale.ROOT).startsWith(Metadata.PREFIX))
                .map(value -> value.as(Metadata::parse))
                .orElse(null);
        DataType type = declared.orElse(metadata == null ? DataType.STRING : metadata.naturalType());
        if (metadata != null && metadata.kind() == Metadata.Kind.RECEIVED && !type.isTime() && !type.isText()) {
            throw column.location()
                    .error("meta.received cannot fill a column of type " + type + ". Use timestamp, date or string.");
        }
        return new ColumnDefinition(
                column.location(),
                new Column(name, type, column.bool("required", false)),
                metadata == null ? from.map(YamlValue::text).orElse(null) : null,
                metadata,
                readTimeFormat(column, type),
                column.items("null-if").stream().map(YamlValue::textOrEmpty).toList());
    }

    /** Between braces YAML splits decimal(10,2) at its comma, into a value and a key. This joins them again. */
    private static Optional<DataType> readType(YamlMap column) {
        Optional<String> tail = column.entries().stream()
                .filter(entry -> entry.value().isEmpty())
                .map(entry -> entry.key().text())
                .filter(key -> key.matches("\\d+\\s*\\)"))
                .findFirst();
        return column.find("type").map(value -> {
            tail.ifPresent(column::remove);
            return value.as(
                    text -> DataType.parse(tail.map(scale -> text + "," + scale).orElse(text)));
        });
    }

    private static TimeFormat readTimeFormat(YamlMap column, DataType type) {
        for (String key : List.of("format", "zone", "locale")) {
            if (!type.isTime() && column.find(key).isPresent()) {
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
                layouts.isEmpty() ? TimeFormat.ISO_IN_UTC.layouts() : layouts,
                column.find("zone").map(YamlValue::zone).orElse(ZoneOffset.UTC));
    }

    private static Locale readLocale(YamlValue value) {
        Locale locale = Locale.forLanguageTag(value.text().replace('_', '-'));
        if (!List.of(Locale.getISOLanguages()).contains(locale.getLanguage())) {
            throw value.invalid("Use a language tag such as en, de or pt-BR.");
        }
        return locale;
    }
}
