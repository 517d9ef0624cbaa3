package io.logmill.delivery.commit;

import io.logmill.delivery.SinkWriter;
import io.logmill.pipeline.ParsedBatch;
import java.io.IOException;

/**
 * Writes rows to a store, on one thread at a time. A failure of the store throws an exception and never makes a dead letter. The
 * writer is then aborted, and a new one gets every row since the last commit again.
 */
public interface RowWriter {
    /**
     * What a commit adds.
     *
     * @param duplicates rows that the store already had and kept as they were
     * @param expired rows that were skipped because their partition is past the retention
     */
    record Written(long rows, long duplicates, long expired) {}

    /** Takes the batch's rows, but not its dead letters. The writer may keep the batch. */
    void append(ParsedBatch batch) throws IOException;

    /** See {@link SinkWriter#maintain}. */
    void maintain() throws IOException;

    /** See {@link SinkWriter#hasWorkInFlight}. */
    default boolean hasWorkInFlight() {
        return false;
    }

    /** Whether the writer needs a commit now, before the sink's {@code commitAge} has passed. */
    boolean wantsCommit();

    /** Waits until every row so far is durable or refused, and closes the staged files. The writer can take more rows afterwards. */
    Written prepareCommit() throws IOException;

    /** Called once the files that {@link #prepareCommit} closed are visible. */
    default void committed() {}

    /** Frees the writer's resources without deleting any file. */
    void abort();
}
