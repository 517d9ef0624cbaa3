package io.logmill.sink.kudu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.logmill.row.ColumnVector;
import io.logmill.row.DataType;
import io.logmill.row.Reason;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import java.time.LocalDate;
import java.util.EnumMap;
import java.util.Map;
import org.apache.kudu.ColumnSchema;
import org.apache.kudu.client.KuduTable;
import org.apache.kudu.client.Operation;
import org.apache.kudu.client.PartialRow;

/** Turns rows into operations on a table whose columns are known to fit them. It serves one thread. */
final class OperationFactory {
    private final KuduTable table;
    private final KuduSinkDefinition.WriteMode mode;
    private final Target[] targets;
    private final Identity[] identityParts;
    private final Target[] identityTargets;
    private String lastStream = "";
    private byte[] lastStreamBytes = new byte[0];

    private record Target(int index, ColumnSchema column, DataType type) {}

    /** A row that the client would not send, or would alter. */
    static final class UnfitRowException extends Exception {
        private static final long serialVersionUID = 1;

        final Reason reason;
        final String column;

        UnfitRowException(Reason reason, String column, String problem) {
            super("column " + column + " " + problem, null, false, false);
            this.reason = reason;
            this.column = column;
        }
    }

    OperationFactory(KuduTable table, Schema schema, KuduSinkDefinition.WriteMode mode) {
        this.table = table;
        this.mode = mode;
        TableShape shape = TableShape.of(table);
        this.targets = schema.names().stream()
                .map(name -> target(shape.find(name).orElseThrow()))
                .toArray(Target[]::new);
        Map<Identity, Target> identity = new EnumMap<>(Identity.class);
        for (TableShape.Field field : shape.fields()) {
            Identity part = Identity.named(field.name());
            if (part != null && schema.indexOf(field.name()) < 0) {
                identity.put(part, target(field));
            }
        }
        this.identityParts = identity.keySet().toArray(Identity[]::new);
        this.identityTargets = identity.values().toArray(Target[]::new);
    }

    private Target target(TableShape.Field field) {
        int index = table.getSchema().getColumnIndex(field.name());
        return new Target(
                index, table.getSchema().getColumnByIndex(index), DataType.parse(requireNonNull(field.type())));
    }

    Operation create(RowBatch rows, int row) throws UnfitRowException {
        Operation operation = mode == KuduSinkDefinition.WriteMode.UPSERT ? table.newUpsert() : table.newInsert();
        PartialRow cells = operation.getRow();
        for (int column = 0; column < targets.length; column++) {
            Target target = targets[column];
            ColumnVector vector = rows.vector(column);
            if (vector.hasValue(row)) {
                setValue(cells, target, vector, row);
            } else if (target.column().isKey()) {
                throw new UnfitRowException(
                        Reason.MISSING_COLUMN, target.column().getName(), "is part of the Kudu key, and has no value");
            } else if (!vector.isUnset(row) && target.column().isNullable()) {
                // A NOT NULL column is left out instead: Kudu then uses its default or refuses the row.
                cells.setNull(target.index());
            }
        }
        for (int i = 0; i < identityParts.length; i++) {
            Target target = identityTargets[i];
            switch (identityParts[i]) {
                case STREAM -> setStream(cells, target, rows.origin(row).stream());
                case OFFSET -> setInteger(cells, target, rows.origin(row).offset());
                case INDEX -> setInteger(cells, target, rows.records().index(rows.record(row)));
                case MATCH -> setInteger(cells, target, rows.match(row));
            }
        }
        return operation;
    }

    private void setStream(PartialRow cells, Target target, String stream) {
        if (!stream.equals(lastStream)) {
            lastStream = stream;
            lastStreamBytes = stream.getBytes(UTF_8);
        }
        switch (target.type().kind()) {
            case STRING -> cells.addStringUtf8(target.index(), lastStreamBytes);
            case VARCHAR -> cells.addVarchar(target.index(), stream);
            default -> cells.addBinary(target.index(), lastStreamBytes);
        }
    }

    private static void setValue(PartialRow cells, Target target, ColumnVector vector, int row)
            throws UnfitRowException {
        int index = target.index();
        switch (target.type().kind()) {
            case BOOL -> cells.addBoolean(index, vector.getLong(row) != 0);
            case INT8, INT16, INT32, INT64, TIMESTAMP -> setInteger(cells, target, vector.getLong(row));
            case FLOAT -> cells.addFloat(index, vector.getFloat(row));
            case DOUBLE -> cells.addDouble(index, vector.getDouble(row));
            case DECIMAL -> cells.addDecimal(index, vector.getDecimal(row));
            case STRING, ARRAY, MAP -> cells.addStringUtf8(index, bytesOf(vector, row));
            case BINARY -> cells.addBinary(index, bytesOf(vector, row));
            case DATE -> cells.addDate(index, java.sql.Date.valueOf(LocalDate.ofEpochDay(vector.getLong(row))));
            case VARCHAR -> {
                String text = vector.toText(row);
                // The client would truncate a longer text silently, and it counts the length in UTF-16 units.
                if (text.length() > target.type().size()) {
                    throw new UnfitRowException(
                            Reason.SINK_REJECTED, target.column().getName(), "is too long for Kudu's " + target.type());
                }
                cells.addVarchar(index, text);
            }
        }
    }

    private static byte[] bytesOf(ColumnVector vector, int row) {
        return vector.type().isCollection() ? vector.toText(row).getBytes(UTF_8) : vector.copyBytes(row);
    }

    private static void setInteger(PartialRow cells, Target target, long value) {
        switch (target.type().kind()) {
            case INT8 -> cells.addByte(target.index(), (byte) value);
            case INT16 -> cells.addShort(target.index(), (short) value);
            case INT32 -> cells.addInt(target.index(), (int) value);
            default -> cells.addLong(target.index(), value);
        }
    }
}
