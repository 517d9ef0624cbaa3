package io.logmill.format.json;

import io.logmill.row.DataType;
import io.logmill.row.DataType.Kind;
import java.util.EnumSet;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Finds the type that holds all JSON values of one key. If the values differ in kind, the type is text. */
final class SeenValues {
    private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    private final Set<Kind> elementKinds = EnumSet.noneOf(Kind.class);

    void add(JsonNode value) {
        add(value, kinds);
        value.values().forEach(element -> add(element, elementKinds));
    }

    private static void add(JsonNode value, Set<Kind> seen) {
        if (value.isContainer()) {
            seen.add(value.isArray() ? Kind.ARRAY : Kind.MAP);
        } else if (value.isInt() || value.isLong()) {
            seen.add(Kind.INT64);
        } else if (!value.isNull()) {
            seen.add(value.isBoolean() ? Kind.BOOL : value.isDouble() ? Kind.DOUBLE : Kind.STRING);
        }
    }

    DataType type() {
        Kind kind = onlyOf(kinds);
        if (kind != Kind.ARRAY && kind != Kind.MAP) {
            return DataType.of(kind);
        }
        boolean isFlat =
                elementKinds.size() <= 1 && !elementKinds.contains(Kind.ARRAY) && !elementKinds.contains(Kind.MAP);
        return isFlat ? new DataType(kind, 0, 0, DataType.of(onlyOf(elementKinds))) : DataType.STRING;
    }

    private static Kind onlyOf(Set<Kind> seen) {
        return seen.size() == 1 ? seen.iterator().next() : Kind.STRING;
    }
}
