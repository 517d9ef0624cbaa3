package io.logmill.pipeline;

import io.logmill.api.FieldReference;
import io.logmill.api.Parser;
import io.logmill.config.ColumnDefinition;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.yaml.Location;
import io.logmill.row.DataType;
import io.logmill.row.DataType.Kind;
import io.logmill.row.Schema;
import io.logmill.transform.Expression;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The compiled expressions of a row's columns and filter, and the order in which the columns must be filled for them. */
final class Formulas {
    private final PipelineDefinition definition;
    private final Parser parser;
    private final List<ColumnDefinition> columns;
    private final Schema schema;
    private final List<FieldReference> fields;
    private final Map<Integer, Formula> formulas = new HashMap<>();
    private final @Nullable Formula filter;
    private final int[] beforeFilter;
    private final int[] afterFilter;

    /** Adds the parser's fields that the expressions read to {@code fields}. */
    Formulas(
            PipelineDefinition definition,
            Parser parser,
            List<ColumnDefinition> columns,
            Schema schema,
            List<FieldReference> fields) {
        this.definition = definition;
        this.parser = parser;
        this.columns = columns;
        this.schema = schema;
        this.fields = fields;
        for (int i = 0; i < schema.size(); i++) {
            compileColumn(i);
        }
        PipelineDefinition.Filter condition = definition.filter();
        this.filter = condition == null
                ? null
                : compile(condition.location(), "the filter", condition.expr(), schema.size(), Kind.BOOL::equals);
        this.beforeFilter = fillingOrder(true);
        this.afterFilter = fillingOrder(false);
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

    /** Whether an expression's result can fill the column. A time column's own format decides how text or a number is read. */
    private static boolean fits(Kind result, ColumnDefinition column) {
        DataType type = column.column().type();
        if (result == Kind.ARRAY || result == Kind.MAP) {
            return result == type.kind();
        }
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
            case ARRAY, MAP -> false;
        };
    }

    /**
     * Compiles an expression. It can read the columns that are not computed and the computed columns before {@code place}. Any
     * other name means a field of the parser.
     */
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
                            .map(i -> schema.column(i).type())
                            .or(() -> Optional.of(DataType.STRING)
                                    .filter(string -> parser.maySupply(new FieldReference(name, 0, true)))),
                    definition.plugins());
        } catch (IllegalArgumentException e) {
            throw location.error("in the expression of " + owner + ", " + e.getMessage() + ".");
        }
        expression.result().filter(isWanted.negate()).ifPresent(result -> {
            throw location.error(
                    "the expression gives " + result.name().toLowerCase(Locale.ROOT) + ", which does not fit " + owner
                            + (result == Kind.ARRAY || result == Kind.MAP
                                    ? ". Only a column with a type such as 'array<string>' or 'map<string,string>' holds that."
                                    : ". Convert it, as with int(...), double(...), string(...), timestamp(...) or split(...)."));
        });
        Map<String, Integer> fieldPlaces = new HashMap<>();
        expression.variables().stream()
                .filter(name -> !visible.containsKey(name))
                .sorted()
                .forEach(name -> {
                    fieldPlaces.put(name, fields.size());
                    fields.add(new FieldReference(
                            name,
                            0,
                            true,
                            place == schema.size() ? FieldReference.Use.FILTER : FieldReference.Use.SCALAR));
                });
        visible.keySet().retainAll(expression.variables());
        return new Formula(expression, visible, fieldPlaces);
    }

    /** Returns the columns that the filter needs, or those that it does not, in the order of filling. Computed columns come last. */
    private int[] fillingOrder(boolean forFilter) {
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
                .filter(column -> needed.contains(column) == forFilter)
                .boxed()
                .sorted(Comparator.comparing(formulas::containsKey))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** The columns that the filter needs. */
    IntStream beforeFilter() {
        return IntStream.of(beforeFilter);
    }

    /**
     * The columns that the filter does not need. They are filled afterwards, so a bad value in them cannot reject a row that the
     * filter drops.
     */
    IntStream afterFilter() {
        return IntStream.of(afterFilter);
    }

    @Nullable
    Formula ofColumn(int column) {
        return formulas.get(column);
    }

    @Nullable
    Formula filter() {
        return filter;
    }

    boolean isEmpty() {
        return filter == null && formulas.isEmpty();
    }
}
