package io.logmill.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.api.FieldReference;
import io.logmill.api.Fields;
import io.logmill.api.Parser;
import io.logmill.api.RecordParser;
import io.logmill.api.RecordParser.Result;
import io.logmill.row.ColumnVector;
import io.logmill.row.DataType;
import io.logmill.row.RowBatch;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.Supplier;

/** Hive's TRANSFORM lines: values between tabs, NULL as \N, and backslash escapes as with hive.transform.escape.input. */
public final class WireFormat implements Parser {
    private static final byte[] NULL = {'\\', 'N'};
    private static final String PLAIN = "\t\n\r\\";
    private static final String LETTERS = "tnr\\";

    public static void write(RowBatch rows, int row, ByteArrayOutputStream out) {
        for (int column = 0; column < rows.schema().size(); column++) {
            ColumnVector vector = rows.vector(column);
            out.writeBytes(vector.hasValue(row) ? textOf(vector, row).getBytes(UTF_8) : NULL);
            out.write(column == rows.schema().size() - 1 ? '\n' : '\t');
        }
    }

    private static String textOf(ColumnVector vector, int row) {
        String text = vector.toText(row);
        return vector.type().kind() == DataType.Kind.TIMESTAMP
                ? text.replace('T', ' ').replaceFirst("(\\.\\d*?)0*Z|Z", "$1")
                : text.replace("\\", "\\\\")
                        .replace("\t", "\\t")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r");
    }

    @Override
    public List<String> fieldNames() {
        return List.of();
    }

    @Override
    public boolean maySupply(FieldReference field) {
        return field.position() > 0 || field.number() > 0;
    }

    @Override
    public boolean readsEmptyAsNull() {
        return true;
    }

    /** Values that a line lacks are NULL, and further ones are dropped. */
    @Override
    public Supplier<RecordParser> bind(List<FieldReference> wanted) {
        int[] places = wanted.stream()
                .mapToInt(field -> Math.max(field.position(), field.number()) - 1)
                .toArray();
        return () -> new RecordParser() {
            @Override
            public Result parse(byte[] text, int start, int end, Fields fields) {
                String[] values = new String(text, start, end - start, UTF_8).split("\t", -1);
                fields.clear();
                for (int field = 0; field < places.length; field++) {
                    if (places[field] < values.length && !values[places[field]].equals("\\N")) {
                        fields.put(field, unescape(values[places[field]]));
                    }
                }
                return Result.ROW;
            }

            @Override
            public String explain() {
                throw new IllegalStateException("Every line fits");
            }
        };
    }

    private static String unescape(String written) {
        StringBuilder value = new StringBuilder(written.length());
        for (int at = 0; at < written.length(); at++) {
            int escape = written.charAt(at) == '\\' && at + 1 < written.length()
                    ? LETTERS.indexOf(written.charAt(at + 1))
                    : -1;
            value.append(escape < 0 ? written.charAt(at) : PLAIN.charAt(escape));
            at += escape < 0 ? 0 : 1;
        }
        return value.toString();
    }
}
