package io.logmill.pipeline;

import io.logmill.api.FieldReference;
import io.logmill.api.Parser;
import io.logmill.api.RecordParser;
import io.logmill.config.ColumnDefinition;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.Policies;
import io.logmill.row.Excerpt;
import io.logmill.row.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which of a parser's fields, metadata and expressions fill which columns. It is immutable. */
final class RowPlan {
    private final PipelineDefinition definition;
    private final Parser parser;
    private final List<ColumnDefinition> columns;
    private final Schema schema;
    private final int firstCounter;
    private final List<FieldReference> fields = new ArrayList<>();
    private final int[][] fieldsOfColumn;
    private final int[] fieldsOfColumns;
    private final Formulas formulas;
    private final Supplier<RecordParser> recordParsers;
    private final List<String> warnings = new ArrayList<>();

    /** {@code firstCounter} is the index of this plan's first column among the columns whose bad values are counted. */
    RowPlan(PipelineDefinition definition, Parser parser, List<ColumnDefinition> columns, int firstCounter) {
        this.definition = definition;
        this.parser = parser;
        this.columns = List.copyOf(columns);
        this.schema = new Schema(columns.stream().map(ColumnDefinition::column).toList());
        this.firstCounter = firstCounter;
        this.fieldsOfColumn = new int[schema.size()][];
        int position = 0;
        for (int i = 0; i < schema.size(); i++) {
            ColumnDefinition column = columns.get(i);
            fieldsOfColumn[i] = column.readsFields() ? bind(column, ++position) : new int[0];
        }
        this.fieldsOfColumns = IntStream.range(0, fields.size()).toArray();
        this.formulas = new Formulas(definition, parser, this.columns, schema, fields);
        this.recordParsers = parser.bind(fields);
    }

    /** Returns the indexes of the fields that the column reads. There are none if no field feeds the column and the policy allows that. */
    private int[] bind(ColumnDefinition column, int position) {
        List<FieldReference> wanted = column.fields().stream()
                .map(name -> new FieldReference(
                        name,
                        column.from().isEmpty() ? position : 0,
                        column.from().size() > 1
                                ? column.column().type().scalar().isText()
                                : column.column().type().isText(),
                        useOf(column)))
                .toList();
        for (FieldReference field : wanted) {
            if (!parser.maySupply(field)) {
                reportUnfed(column, field);
                return new int[0];
            }
        }
        fields.addAll(wanted);
        return IntStream.range(fields.size() - wanted.size(), fields.size()).toArray();
    }

    private static FieldReference.Use useOf(ColumnDefinition column) {
        return switch (column.column().type().kind()) {
            // An array that is made from several fields takes one element from each.
            case ARRAY -> column.from().size() > 1 ? FieldReference.Use.SCALAR : FieldReference.Use.ARRAY;
            case MAP -> column.readsRest() ? FieldReference.Use.REST : FieldReference.Use.MAP;
            default -> FieldReference.Use.SCALAR;
        };
    }

    private void reportUnfed(ColumnDefinition column, FieldReference field) {
        if (column.readsRest()) {
            throw column.location()
                    .error(
                            "meta.rest needs a json or key-value parser, since only those meet keys that no column reads.");
        }
        String problem = "nothing feeds the column '" + column.column().name() + "': the parser has no field "
                + Excerpt.quote(field.name())
                + (parser.fieldNames().isEmpty() ? "" : ", only " + String.join(", ", parser.fieldNames())) + ". ";
        if (column.column().required()) {
            throw column.location()
                    .error(problem + "It is required or part of a Kudu key, so add a group for it or set its 'from'.");
        }
        Policies.Action policy = definition.policies().missingColumn();
        if (policy == Policies.Action.REJECT) {
            throw column.location()
                    .error(
                            problem
                                    + "Add a group for it, set its 'from', or leave it unset with policies: {missing-column: warn}.");
        }
        if (policy == Policies.Action.WARN) {
            warnings.add(column.location() + ": " + problem + "It stays unset.");
        }
    }

    PipelineDefinition definition() {
        return definition;
    }

    Parser parser() {
        return parser;
    }

    List<ColumnDefinition> columns() {
        return columns;
    }

    Schema schema() {
        return schema;
    }

    int counterOf(int column) {
        return firstCounter + column;
    }

    Stream<String> fieldNames() {
        return fields.stream().map(FieldReference::name);
    }

    int fieldCount() {
        return fields.size();
    }

    int[] fieldsOfColumn(int column) {
        return fieldsOfColumn[column];
    }

    /** The indexes of all fields that columns read directly. */
    int[] fieldsOfColumns() {
        return fieldsOfColumns;
    }

    Formulas formulas() {
        return formulas;
    }

    boolean hasExpressions() {
        return !formulas.isEmpty();
    }

    RecordParser openParser() {
        return recordParsers.get();
    }

    List<String> warnings() {
        return warnings;
    }
}
