package io.logmill.sink.kudu;

import static java.util.Objects.requireNonNull;

import io.logmill.config.ColumnDefinition;
import io.logmill.config.yaml.Location;
import io.logmill.row.Column;
import io.logmill.row.DataType;
import io.logmill.row.Schema;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.kudu.client.KuduTable;
import org.jspecify.annotations.Nullable;

/** What a pipeline must know of a Kudu table. It is kept on disk as JSON, for starting while Kudu is down. */
public record TableShape(String table, List<Field> fields) {
    /**
     * One column.
     *
     * @param type null if no pipeline column can fill it
     * @param required whether Kudu refuses a row without it
     */
    public record Field(String name, @Nullable String type, boolean key, boolean required) {}

    static TableShape of(KuduTable table) {
        return new TableShape(
                table.getName(),
                table.getSchema().getColumns().stream()
                        .map(column -> new Field(
                                column.getName(),
                                Optional.ofNullable(KuduTypes.fromKudu(column))
                                        .map(DataType::toString)
                                        .orElse(null),
                                column.isKey(),
                                !column.isNullable() && column.getDefaultValue() == null))
                        .toList());
    }

    /** The columns of a pipeline that names none. */
    public List<ColumnDefinition> columns(Location location) {
        return fields.stream()
                .filter(field -> field.type() != null && Identity.named(field.name()) == null)
                .map(field -> ColumnDefinition.plain(
                        location,
                        new Column(
                                field.name(),
                                DataType.parse(requireNonNull(field.type())),
                                field.key() || field.required())))
                .toList();
    }

    public boolean isKey(String column) {
        return find(column).filter(Field::key).isPresent();
    }

    Optional<Field> find(String column) {
        return fields.stream()
                .filter(field -> field.name().equals(column))
                .findFirst()
                .or(() -> fields.stream()
                        .filter(field -> field.name().equalsIgnoreCase(column))
                        .findFirst());
    }

    /**
     * The schema's columns that the table lacks and that can be added. Only nullable columns can, because existing rows have no
     * value for them.
     */
    List<Column> addable(Schema schema) {
        return schema.columns().stream()
                .filter(column -> !column.required() && find(column.name()).isEmpty())
                .toList();
    }

    /** Why rows of this schema cannot be written to the table, with the remedy; null if they can. */
    public @Nullable String mismatch(Schema schema, boolean mayAddColumns) {
        for (Column column : schema.columns()) {
            Field field = find(column.name()).orElse(null);
            if (field == null && mayAddColumns && !column.required()) {
                continue;
            }
            if (field == null) {
                return "the Kudu table " + table + " has no column '" + column.name() + "'. Add it to the table, or "
                        + (column.required() ? "do not make it required." : "set add-columns: true on the sink.");
            }
            if (field.type() == null || !KuduTypes.fits(column.type(), DataType.parse(field.type()))) {
                return "the column '" + column.name() + "' is " + column.type() + " in the pipeline and "
                        + Objects.toString(field.type(), "of an unsupported type") + " in the Kudu table " + table
                        + ". Give it the table's type.";
            }
        }
        for (Field field : fields) {
            String problem = schema.indexOf(field.name()) < 0 ? problemWithUnfed(field) : null;
            if (problem != null) {
                return problem;
            }
        }
        return null;
    }

    private @Nullable String problemWithUnfed(Field field) {
        Identity identity = Identity.named(field.name());
        if (identity != null) {
            DataType type = identity.column().type();
            return field.type() != null && KuduTypes.fits(type, DataType.parse(field.type()))
                    ? null
                    : "the column '" + field.name() + "' of the Kudu table " + table + " must be " + type
                            + " to hold a row's identity.";
        }
        if (field.name().equals(org.apache.kudu.Schema.getAutoIncrementingColumnName())) {
            return "the Kudu table " + table
                    + " has a non-unique key, so a retry would store rows twice. Use a table with a unique key.";
        }
        return field.key() || field.required()
                ? "nothing feeds the " + (field.key() ? "key" : "NOT NULL") + " column '" + field.name()
                        + "' of the Kudu table " + table + ". Add it to the pipeline's columns."
                : null;
    }
}
