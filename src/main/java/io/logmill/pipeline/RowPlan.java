package io.logmill.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.logmill.api.FieldReference;
import io.logmill.api.Fields;
import io.logmill.api.Parser;
import io.logmill.api.RecordParser;
import io.logmill.config.ColumnDefinition;
import io.logmill.config.Location;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.Policies;
import io.logmill.row.DataType;
import io.logmill.row.DataType.Kind;
import io.logmill.row.Excerpt;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import io.logmill.transform.Expression;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of a parser's fields, metadata and expressions fill which columns. It is immutable. */
final class RowPlan {
    private final PipelineDefinition definition;
    private final Parser parser;
    private final List<ColumnDefinition> columns;
    private final Schema schema;
    private final int firstCounter;
    private final List<FieldReference> fields = new ArrayList<>();
    private final int[][] fieldsOfColumn;
    private final Map<Integer, Formula> formulas = new HashMap<>();
    private final @Nullable Formula filter;
    private final Supplier<RecordParser> recordParsers;
    private final List<String> warnings = new ArrayList<>();

    /** An expression, and the places of the columns and of the fields that it reads. */
    record Formula(Expression expression, Map<String, Integer> columns, Map<String, Integer> fields) {
        /** Reads the row that is being filled. A field that the record lacks is NULL. */
        @Nullable
        Object evaluate(RowBatch rows, Fields values) throws Expression.FailedException {
            return expression.evaluate(name -> {
                Integer column = columns.get(name);
                if (column != null) {
                    return rows.vector(column).getObject(rows.size());
                }
                int field = requireNonNull(fields.get(name));
                return values.hasText(field)
                        ? new String(values.text(), values.start(field), values.end(field) - values.start(field), UTF_8)
                        : null;
            });
        }
    }

    /** {@code firstCounter} is the place of its first column among those whose bad values are counted. */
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
        for (int i = 0; i < schema.size(); i++) {
            compileColumn(i);
        }
        PipelineDefinition.Filter condition = definition.filter();
        this.filter = condition == null
                ? null
                : compile(condition.location(), "the filter", condition.expr(), schema.size(), Kind.BOOL::equals);
        this.recordParsers = parser.bind(fields);
    }

    /** Returns the places of the column's fields; none if nothing feeds it and the policy allows that. */
    private int[] bind(ColumnDefinition column, int position) {
        List<FieldReference> wanted = column.fields().stream()
                .map(name -> new FieldReference(
                        name,
                        column.from().isEmpty() ? position : 0,
                        column.column().type().isText()))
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

    private void reportUnfed(ColumnDefinition column, FieldReference field) {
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

    private void compileColumn(int index) {
        ColumnDefinition column = columns.get(index);
        if (column.expr() != null) {
            formulas.put(
                    index,
                    compile(
                            column.location(),
                            "the " + column.column().type() + " column '"
                                    + column.column().name() + "'",
                            column.expr(),
                            index,
                            result -> fits(result, column)));
        }
    }

    /** A time's own format says how to read text or a number. */
    private static boolean fits(Kind result, ColumnDefinition column) {
        DataType type = column.column().type();
        boolean isInteger = DataType.of(result).integerBits() > 0;
        return switch (type.kind()) {
            case STRING, VARCHAR -> result != Kind.BINARY;
            case BINARY -> result == Kind.BINARY || result == Kind.STRING;
            case BOOL -> result == Kind.BOOL;
            case INT8, INT16, INT32, INT64 -> isInteger;
            case FLOAT, DOUBLE, DECIMAL ->
                isInteger || result == Kind.FLOAT || result == Kind.DOUBLE || result == Kind.DECIMAL;
            case DATE, TIMESTAMP ->
                column.timeFormat().hasOwnLayouts()
                        ? isInteger || result == Kind.STRING
                        : DataType.of(result).isTime();
        };
    }

    /** It sees the columns that are not computed, the computed ones before {@code place}, and otherwise the parser's fields. */
    private Formula compile(Location location, String owner, String text, int place, Predicate<Kind> isWanted) {
        Map<String, Integer> visible = new HashMap<>();
        IntStream.range(0, schema.size())
                .filter(i -> i < place || columns.get(i).expr() == null)
                .forEach(i -> visible.put(schema.column(i).name(), i));
        Expression expression;
        try {
            expression = Expression.compile(
                    text,
                    name -> Optional.ofNullable(visible.get(name))
                            .map(i -> schema.column(i).type().kind())
                            .or(() -> Optional.of(Kind.STRING)
                                    .filter(string -> parser.maySupply(new FieldReference(name, 0, true)))),
                    definition.plugins());
        } catch (IllegalArgumentException e) {
            throw location.error("in the expression of " + owner + ", " + e.getMessage() + ".");
        }
        expression.result().filter(isWanted.negate()).ifPresent(result -> {
            throw location.error(
                    "the expression gives " + result.name().toLowerCase(Locale.ROOT) + ", which does not fit " + owner
                            + ". Convert it, as with int(...), double(...), string(...) or timestamp(...).");
        });
        Map<String, Integer> fieldPlaces = new HashMap<>();
        expression.variables().stream()
                .filter(name -> !visible.containsKey(name))
                .sorted()
                .forEach(name -> {
                    fieldPlaces.put(name, fields.size());
                    fields.add(new FieldReference(name, 0, true));
                });
        visible.keySet().retainAll(expression.variables());
        return new Formula(expression, visible, fieldPlaces);
    }

    /** The columns that the filter needs, or the others, with the computed ones last. A row that is filtered out cannot be refused for those others. */
    IntStream fillingOrder(boolean beforeFilter) {
        Set<Integer> needed =
                new HashSet<>(filter == null ? List.of() : filter.columns().values());
        for (int column = schema.size() - 1; column >= 0; column--) {
            Formula formula = formulas.get(column);
            needed.addAll(
                    formula != null && needed.contains(column)
                            ? formula.columns().values()
                            : List.of());
        }
        return IntStream.range(0, schema.size())
                .filter(column -> needed.contains(column) == beforeFilter)
                .boxed()
                .sorted(Comparator.comparing(formulas::containsKey))
                .mapToInt(Integer::intValue);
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

    @Nullable
    Formula formulaOf(int column) {
        return formulas.get(column);
    }

    @Nullable
    Formula filter() {
        return filter;
    }

    boolean hasExpressions() {
        return filter != null || !formulas.isEmpty();
    }

    RecordParser openParser() {
        return recordParsers.get();
    }

    List<String> warnings() {
        return warnings;
    }
}
