package io.logmill.config;

import io.logmill.config.yaml.Location;
import io.logmill.config.yaml.YamlMap;
import io.logmill.config.yaml.YamlValue;
import io.logmill.row.Reason;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * One of a pipeline file's {@code tests}.
 *
 * @param envelopes whether the input is JSON as a shipper sends it
 * @param rows the expected rows, each with the columns to compare; an empty value is NULL, and a list or a mapping is JSON
 * @param reasons the reasons of the expected dead letters, in order
 */
public record TestDefinition(
        Location location,
        String name,
        String input,
        boolean envelopes,
        Instant now,
        Map<String, String> headers,
        List<Map<String, Optional<String>>> rows,
        List<Reason> reasons) {
    /** Tests use a fixed time instead of the clock, because a test of a time without a year would otherwise begin to fail some day. */
    private static final Instant DEFAULT_NOW = Instant.parse("2025-12-01T00:00:00Z");

    static TestDefinition read(YamlValue item) {
        YamlMap test = item.map().allowing("name", "input", "envelopes", "now", "headers", "rows", "reason");
        if (test.find("rows").isEmpty() && test.find("reason").isEmpty()) {
            throw test.location()
                    .error("the test expects nothing. Add rows: [{COLUMN: VALUE}], rows: [] or reason: unmatched_row.");
        }
        Map<String, String> headers = new TreeMap<>();
        test.map("headers")
                .entries()
                .forEach(header -> headers.put(
                        header.key().text().toLowerCase(Locale.ROOT),
                        header.value().textOrEmpty()));
        List<YamlValue> rows = test.find("rows")
                .filter(list -> !list.isEmptyList())
                .map(YamlValue::items)
                .orElse(List.of());
        return new TestDefinition(
                test.location(),
                test.find("name").map(YamlValue::text).orElse(""),
                test.require("input", "'a line of the log'").items().stream()
                        .map(YamlValue::textOrEmpty)
                        .collect(Collectors.joining("\n")),
                test.bool("envelopes", false),
                test.find("now").map(TestDefinition::readInstant).orElse(DEFAULT_NOW),
                headers,
                rows.stream().map(TestDefinition::readRow).toList(),
                test.items("reason").stream()
                        .map(reason -> reason.keyword(Reason.class))
                        .toList());
    }

    private static Map<String, Optional<String>> readRow(YamlValue row) {
        Map<String, Optional<String>> cells = new LinkedHashMap<>();
        for (YamlMap.Entry cell : row.map().entries()) {
            cells.put(
                    cell.key().text(),
                    cell.value().isNull()
                            ? Optional.empty()
                            : Optional.of(cell.value().isScalar() ? cell.value().textOrEmpty() : toJson(cell.value())));
        }
        return cells;
    }

    private static String toJson(YamlValue collection) {
        if (!collection.isList()) {
            ObjectNode entries = JsonMapper.shared().createObjectNode();
            collection
                    .map()
                    .entries()
                    .forEach(entry -> entries.put(entry.key().textOrEmpty(), textOrNull(entry.value())));
            return entries.toString();
        }
        return JsonMapper.shared()
                .writeValueAsString(
                        collection.isEmptyList()
                                ? List.of()
                                : collection.items().stream()
                                        .map(TestDefinition::textOrNull)
                                        .toList());
    }

    private static @Nullable String textOrNull(YamlValue element) {
        return element.isNull() ? null : element.textOrEmpty();
    }

    private static Instant readInstant(YamlValue value) {
        try {
            return Instant.parse(value.text());
        } catch (DateTimeException e) {
            throw value.invalid("Use a time such as 2025-05-06T10:00:00Z.");
        }
    }
}
