package io.logmill.delivery;

import io.logmill.pipeline.ParsedBatch;
import io.logmill.row.Reason;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;

/**
 * Writes claimed streams to one sink, where they share files and commits. Only one thread at a time may use it. After any
 * exception the writer must be aborted, and the positions of a new claim show what was committed.
 */
public interface SinkWriter extends AutoCloseable {
    /**
     * What a commit added.
     *
     * @param duplicates rows that the store already had and kept as they were
     * @param expired rows that were skipped because their partition is past the retention
     * @param refusedBySink those of the dead letters that the store itself refused
     */
    record Committed(long rows, long duplicates, long expired, long deadLetters, Map<Reason, Long> refusedBySink) {}

    /** Returns a claimed stream's position: the offset below which the sink has every message. */
    long position(String stream);

    /** Takes further streams over from their current writers. Uncommitted work is not affected. */
    void claim(Collection<String> streams) throws IOException;

    /** Takes the batch's rows and dead letters. The writer may keep the batch. */
    void append(ParsedBatch batch) throws IOException;

    /** Called between messages, when memory is short, and several times a second while there is work in flight. */
    void maintain() throws IOException;

    /** Whether {@link #maintain} has work to come even if nothing more is appended. */
    boolean hasWorkInFlight();

    /** Whether the writer needs a commit now, before the sink's {@code commitAge} has passed. */
    boolean wantsCommit();

    /** Makes all that was appended visible, together with the new position of each stream that has moved. */
    Committed commit(Map<String, Long> positions) throws IOException;

    /** Gives up streams that have no uncommitted work. Giving up the last one ends the claim for good. */
    void release(Collection<String> streams) throws IOException;

    /**
     * Like {@link #release}, but also drops the streams' positions. The caller must keep its own proof that those positions were
     * reached.
     */
    void forget(Collection<String> streams) throws IOException;

    /** Drops uncommitted work without calling the store. The next claim of one of this writer's streams deletes the files that are left. */
    void abort();

    /** Drops open work, and releases every stream. */
    @Override
    void close() throws IOException;
}
