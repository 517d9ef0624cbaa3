package io.logmill.row;

import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the arrays and maps of a {@link ColumnVector} into Java's collections and into JSON. */
final class CollectionValues {
    private CollectionValues() {}

    static void append(Object collection, ColumnVector target) {
        if (target.type().kind() == DataType.Kind.MAP) {
            ((Map<?, ?>) collection).forEach((key, value) -> {
                target.keys().appendObject(key);
                target.elements().appendObject(value);
            });
        } else {
            ((List<?>) collection).forEach(target.elements()::appendObject);
        }
        target.endCollection();
    }

    static Object toObject(ColumnVector vector, int row) {
        int end = vector.start(row) + vector.length(row);
        if (vector.type().kind() == DataType.Kind.ARRAY) {
            return IntStream.range(vector.start(row), end)
                    .<@Nullable Object>mapToObj(vector.elements()::getObject)
                    .toList();
        }
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        for (int at = vector.start(row); at < end; at++) {
            entries.put(vector.keys().toText(at), vector.elements().getObject(at));
        }
        return entries;
    }

    /** Writes a collection as JSON. No JSON library is used, because plug-ins get this package without dependencies. */
    static String toJson(ColumnVector vector, int row) {
        boolean isMap = vector.type().kind() == DataType.Kind.MAP;
        ColumnVector elements = vector.elements();
        StringBuilder json = new StringBuilder(isMap ? "{" : "[");
        for (int at = vector.start(row); at < vector.start(row) + vector.length(row); at++) {
            json.append(at == vector.start(row) ? "" : ",");
            if (isMap) {
                quote(vector.keys().toText(at), json).append(':');
            }
            if (!elements.hasValue(at)) {
                json.append("null");
            } else if (needsQuotes(elements, at)) {
                quote(elements.toText(at), json);
            } else {
                json.append(elements.toText(at));
            }
        }
        return json.append(isMap ? '}' : ']').toString();
    }

    private static boolean needsQuotes(ColumnVector values, int row) {
        return switch (values.type().kind()) {
            case BOOL, INT8, INT16, INT32, INT64 -> false;
            case FLOAT -> !Float.isFinite(values.getFloat(row));
            case DOUBLE -> !Double.isFinite(values.getDouble(row));
            default -> true;
        };
    }

    private static StringBuilder quote(String text, StringBuilder json) {
        json.append('"');
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            int simple = next < ' ' || next == '"' || next == '\\' ? "\"\\\n\r\t".indexOf(next) : -1;
            if (simple >= 0) {
                json.append('\\').append("\"\\nrt".charAt(simple));
            } else if (next < ' ') {
                json.append("\\u").append(HexFormat.of().toHexDigits(next));
            } else {
                json.append(next);
            }
        }
        return json.append('"');
    }
}
