package io.logmill.delivery;

import io.logmill.delivery.upkeep.Upkeep;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A store for a pipeline's rows. It connects lazily, owns its commits, and may have several writers at once. */
public interface Sink extends AutoCloseable {
    String name();

    /** What {@code type} says in the pipeline file. */
    String type();

    /** The folder or table that the rows go to, for an operator. */
    default String target() {
        return store();
    }

    /**
     * Returns the table's folder, or null if rows do not go to files. This method and those for the other folders may have to
     * call the store.
     */
    @Nullable
    Folder table() throws IOException;

    /** Where dead letters go. */
    Folder deadLetters() throws IOException;

    /** Identifies the table or folder that the rows go to, independently of the sink's name. */
    String store();

    /**
     * Whether positions are kept under the store instead of under the sink's name. If so, a pipeline can have only one sink in
     * that store.
     */
    default boolean keepsPositionsInStore() {
        return true;
    }

    /** Other folders in which this sink may have kept dead letters while it had another name. */
    default List<Folder> formerDeadLetters() throws IOException {
        return List.of();
    }

    /** The longest time between the first uncommitted record and its commit. */
    Duration commitAge();

    /**
     * Takes one or more streams over from their current writer, and completes that writer's last commit.
     *
     * @param onPressure runs when memory is short and the writer's {@code maintain} should be called; it must not block
     */
    SinkWriter claim(StreamGroup group, Collection<String> streams, Runnable onPressure) throws IOException;

    Positions positions(StreamGroup group) throws IOException;

    /** A folder next to the stored positions, in which sources keep further facts about their streams. */
    Folder notes() throws IOException;

    /** Removes the logs that Logmill's first release kept for finished streams, if they have not changed since {@code unchangedSince}. */
    default void dropFormerLogs(Predicate<String> isFinished, Instant unchangedSince) throws IOException {}

    /** Returns the table's upkeep, or null if it has none. Every call returns the same object. */
    default @Nullable Upkeep upkeep() {
        return null;
    }

    /** Describes a problem that does not keep rows from being written, or returns null if there is none. */
    default @Nullable String notice() {
        return null;
    }

    /** Waits until the background work that follows commits is done or has failed. {@link #notice} then says what is left undone. */
    default void settle(Duration longest) {}

    @Override
    void close();
}
