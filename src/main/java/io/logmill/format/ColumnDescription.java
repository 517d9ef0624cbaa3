package io.logmill.format;

import io.logmill.row.Column;
import io.logmill.row.DataType;
import io.logmill.row.Schema;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** The pipeline's columns, those of partition folders included, as files carry them in their metadata. */
public final class ColumnDescription {
    public static final String KEY = "logmill.columns";

    private ColumnDescription() {}

    public static String of(Schema schema) {
        Map<String, String> types = new LinkedHashMap<>();
        schema.columns()
                .forEach(column -> types.put(column.name(), column.type().toString()));
        return JsonMapper.shared().writeValueAsString(types);
    }

    public static Schema parse(String json) {
        return new Schema(JsonMapper.shared().readTree(json).properties().stream()
                .map(entry -> new Column(
                        entry.getKey(), DataType.parse(entry.getValue().stringValue()), false))
                .toList());
    }
}
