package io.logmill.pipeline;

import io.logmill.row.DeadLetter;
import io.logmill.row.Reason;
import io.logmill.row.RecordBatch;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows and dead letters from a batch of records. Sinks on several threads read the same batch, so none may change it.
 *
 * @param headerLine the header line of delimited text that applied to the records of all rows
 */
public record ParsedBatch(
        RowBatch rows,
        List<DeadLetter> deadLetters,
        @Nullable String headerLine) {
    private static final int DEAD_LETTER_BYTES = 400;

    /** Returns empty rows for a batch that holds only dead letters. Any number of such batches can share the result. */
    public static RowBatch noRows(Schema schema) {
        return new RowBatch(schema, new RecordBatch(new byte[0]), 0);
    }

    /** The dead letter for a row that a sink cannot store. */
    public DeadLetter refuse(int row, Reason reason, String message, @Nullable String column) {
        return DeadLetter.of(rows.records(), rows.record(row), headerLine, reason, message, column);
    }

    /**
     * Whether the batch may be kept after its handler returns. It may not if it has an oversized record, whose bytes are readable
     * only until then.
     */
    public boolean canBeKept() {
        return !rows.records().hasOversized();
    }

    public long retainedBytes() {
        return rows.retainedBytes() + (long) DEAD_LETTER_BYTES * deadLetters.size();
    }
}
