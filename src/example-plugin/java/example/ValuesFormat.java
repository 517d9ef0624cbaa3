package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.api.BatchHandler;
import io.logmill.api.DataFile;
import io.logmill.api.FileFormat;
import io.logmill.api.FormatFactory;
import io.logmill.api.FormatWriter;
import io.logmill.api.TableRows;
import io.logmill.row.Column;
import io.logmill.row.ColumnVector;
import io.logmill.row.DataType;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import io.logmill.row.ValueConverter;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A file of the columns' names and types, and then each value as text after its length, which is -1 for NULL. */
public final class ValuesFormat implements FormatFactory, FileFormat {
    @Override
    public String name() {
        return "example_values";
    }

    @Override
    public FileFormat create(Map<String, String> options) {
        return this;
    }

    @Override
    public String extension() {
        return ".values";
    }

    @Override
    public FormatWriter open(OutputStream file, Schema schema, List<Integer> stored) throws IOException {
        DataOutputStream out = new DataOutputStream(file);
        out.writeInt(stored.size());
        for (int column : stored) {
            out.writeUTF(schema.column(column).name());
            out.writeUTF(schema.column(column).type().toString());
        }
        return new FormatWriter() {
            @Override
            public void write(RowBatch batch, int[] rows, int from, int to) throws IOException {
                for (int at = from; at < to; at++) {
                    out.writeBoolean(true);
                    for (int column : stored) {
                        writeValue(batch.vector(column), rows[at], out);
                    }
                }
            }

            @Override
            public long sizeInBytes() {
                return out.size();
            }

            @Override
            public void finish() throws IOException {
                out.writeBoolean(false);
            }
        };
    }

    private static void writeValue(ColumnVector vector, int row, DataOutputStream out) throws IOException {
        Object value = vector.getObject(row);
        byte[] bytes = value == null
                ? new byte[0]
                : value instanceof byte[] binary ? binary : vector.toText(row).getBytes(UTF_8);
        out.writeInt(value == null ? -1 : bytes.length);
        out.write(bytes);
    }

    @Override
    public void read(DataFile file, BatchHandler<RowBatch> handler) throws IOException {
        DataInputStream in = new DataInputStream(
                new BufferedInputStream(Channels.newInputStream(file.channel().position(0))));
        List<Column> columns = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            columns.add(new Column(in.readUTF(), DataType.parse(in.readUTF()), false));
        }
        TableRows rows = new TableRows(TableRows.withPartitions(columns, file), file, handler);
        while (in.readBoolean()) {
            for (int column = 0; column < columns.size(); column++) {
                int length = in.readInt();
                if (length >= 0) {
                    byte[] text = in.readNBytes(length);
                    String problem = ValueConverter.forType(columns.get(column).type())
                            .append(text, 0, text.length, rows.vector(column));
                    if (problem != null) {
                        throw new IOException(
                                "a value of " + columns.get(column).name() + " " + problem);
                    }
                }
            }
            rows.endRow();
        }
        rows.finish();
    }
}
