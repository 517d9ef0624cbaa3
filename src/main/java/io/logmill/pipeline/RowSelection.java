package io.logmill.pipeline;

import static java.util.Objects.requireNonNull;

import io.logmill.config.PipelineDefinition;
import io.logmill.config.Policies;
import io.logmill.config.sink.SinkSelection;
import io.logmill.row.DataType;
import io.logmill.row.DeadLetter;
import io.logmill.row.Reason;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import io.logmill.transform.Expression;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Picks the rows and columns that one sink takes. It is immutable. */
public final class RowSelection {
    private static final long COMPUTED_BYTES = 16L << 20;

    private final Schema schema;
    private final int[] columns;
    private final @Nullable Expression filter;
    private final Map<String, Integer> places = new HashMap<>();
    private final boolean refusesOnFailure;

    /** What the sink gets of a batch, and how many rows its filter has dropped. */
    public record Selected(ParsedBatch batch, int filteredOut) {}

    private RowSelection(Pipeline pipeline, String sink, PipelineDefinition.@Nullable Filter condition) {
        Schema all = pipeline.schema();
        this.schema = pipeline.seenBy(sink).schema();
        this.columns = schema.columns().stream()
                .mapToInt(column -> all.indexOf(column.name()))
                .toArray();
        IntStream.range(0, all.size())
                .forEach(column -> places.put(all.column(column).name(), column));
        this.filter = condition == null ? null : compile(condition, pipeline, sink);
        // A script's row may come from several records, so no single dead letter could bring the row back.
        this.refusesOnFailure = pipeline.definition().policies().badColumnValue() == Policies.Action.REJECT
                && pipeline.definition().transform() == null;
    }

    /** Returns null if the sink takes all rows and columns. Throws {@link ConfigException} if the sink's filter or columns are wrong. */
    public static @Nullable RowSelection of(Pipeline pipeline, String sink) {
        SinkSelection selection = pipeline.definition().selections().get(sink);
        return selection == null ? null : new RowSelection(pipeline, sink, selection.filter());
    }

    private Expression compile(PipelineDefinition.Filter condition, Pipeline pipeline, String sink) {
        Expression expression;
        try {
            expression = Expression.compile(
                    condition.expr(),
                    name -> Optional.ofNullable(places.get(name))
                            .map(column -> pipeline.schema().column(column).type()),
                    pipeline.definition().plugins());
        } catch (IllegalArgumentException e) {
            throw condition
                    .location()
                    .error("in the filter of the sink " + sink + ", " + e.getMessage()
                            + ". A sink's filter sees the pipeline's columns.");
        }
        if (!expression.result().equals(Optional.of(DataType.Kind.BOOL))) {
            throw condition
                    .location()
                    .error("the filter of the sink " + sink + " must give true or false, as status >= 500 does.");
        }
        return expression;
    }

    public Selected apply(ParsedBatch batch) {
        RowBatch rows = batch.rows();
        if (filter == null || rows.size() == 0) {
            return new Selected(
                    new ParsedBatch(rows.withOnlyColumns(schema, columns), batch.deadLetters(), batch.headerLine()), 0);
        }
        List<DeadLetter> letters = new ArrayList<>(batch.deadLetters());
        BitSet kept = new BitSet(rows.size());
        int refused = 0;
        for (int from = 0, to; from < rows.size(); from = to) {
            to = endOfRecord(rows, from);
            DeadLetter letter = judge(filter, batch, from, to, kept);
            if (letter != null) {
                // A replay gives all rows of the record again, so none of them may be stored now.
                kept.clear(from, to);
                refused += to - from;
                letters.add(letter);
            }
        }
        RowBatch taken =
                rows.withOnlyColumns(schema, columns).withOnlyRows(kept.stream().toArray());
        return new Selected(new ParsedBatch(taken, letters, batch.headerLine()), rows.size() - taken.size() - refused);
    }

    private static int endOfRecord(RowBatch rows, int first) {
        int end = first + 1;
        while (end < rows.size() && rows.record(end) == rows.record(first)) {
            end++;
        }
        return end;
    }

    /** Marks which rows of one record pass the filter, or returns a dead letter for that record. */
    private @Nullable DeadLetter judge(Expression condition, ParsedBatch batch, int from, int to, BitSet kept) {
        for (int row = from; row < to; row++) {
            try {
                kept.set(row, Boolean.TRUE.equals(condition.evaluate(valuesOf(batch.rows(), row), COMPUTED_BYTES)));
            } catch (Expression.FailedException | Expression.TooLargeException e) {
                if (refusesOnFailure) {
                    String cause = e instanceof Expression.FailedException
                            ? e.getMessage()
                            : "it needs more than " + (COMPUTED_BYTES >> 20) + " MB";
                    return batch.refuse(row, Reason.BAD_COLUMN_VALUE, "the sink's filter failed: " + cause, null);
                }
                kept.set(row);
            }
        }
        return null;
    }

    private Expression.Row valuesOf(RowBatch rows, int row) {
        return name -> rows.vector(requireNonNull(places.get(name))).getObject(row);
    }
}
