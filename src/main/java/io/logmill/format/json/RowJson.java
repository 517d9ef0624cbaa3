package io.logmill.format.json;

import io.logmill.row.ColumnVector;
import io.logmill.row.RowBatch;
import tools.jackson.core.JsonGenerator;

/** Writes rows as JSON objects: in column order, with times, decimals and binary as strings. */
public final class RowJson {
    private RowJson() {}

    public static void write(JsonGenerator json, RowBatch rows, int row) {
        json.writeStartObject();
        for (int column = 0; column < rows.schema().size(); column++) {
            json.writeName(rows.schema().column(column).name());
            writeValue(json, rows.vector(column), row);
        }
        json.writeEndObject();
    }

    private static void writeValue(JsonGenerator json, ColumnVector vector, int row) {
        if (!vector.hasValue(row)) {
            json.writeNull();
            return;
        }
        switch (vector.type().kind()) {
            case BOOL -> json.writeBoolean(vector.getLong(row) != 0);
            case INT8, INT16, INT32, INT64 -> json.writeNumber(vector.getLong(row));
            case FLOAT -> json.writeNumber(vector.getFloat(row));
            case DOUBLE -> json.writeNumber(vector.getDouble(row));
            case STRING, VARCHAR -> json.writeUTF8String(vector.bytes(), vector.start(row), vector.length(row));
            case DECIMAL, BINARY, DATE, TIMESTAMP -> json.writeString(vector.toText(row));
        }
    }
}
