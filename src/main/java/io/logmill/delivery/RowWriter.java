package io.logmill.delivery;

import io.logmill.pipeline.ParsedBatch;
import java.io.IOException;

/**
 * Writes one stream's rows to a sink, on one thread. Trouble with the store is an exception, never a dead letter:
 * the writer is then aborted, and a new one gets every row since the last commit again.
 */
public interface RowWriter {
    /**
     * What a commit adds.
     *
     * @param duplicates rows that the store already had and kept as they were
     */
    record Written(long rows, long duplicates) {}

    /** Takes the batch's rows, but not its dead letters. It may keep the batch. */
    void append(ParsedBatch batch) throws IOException;

    /** Called between messages, and several times a second when there are none. */
    void maintain() throws IOException;

    /** Whether a commit is due before the sink's age is reached. */
    boolean wantsCommit();

    /** Makes every row so far durable or refused, and closes its staged files. The writer can then go on. */
    Written prepareCommit() throws IOException;

    /** Called once what {@link #prepareCommit} closed is visible. */
    default void committed() {}

    /** Frees everything, deleting nothing. */
    void abort();
}
