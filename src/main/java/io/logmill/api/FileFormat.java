package io.logmill.api;

import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A format for the data files of a table. */
public interface FileFormat {
    /** The extension of the format's file names, including the dot. */
    String extension();

    /**
     * Begins a file. The caller closes the stream.
     *
     * @param stored the positions of the columns that go into the file; the other columns are in the names of partition folders
     */
    FormatWriter open(OutputStream out, Schema schema, List<Integer> stored) throws IOException;

    /** Passes a file's rows to the handler, including the values from the names of its partition folders. */
    void read(DataFile file, BatchHandler<RowBatch> handler) throws IOException;

    /**
     * Checks that the format can store these columns. If not, it throws an {@link IllegalArgumentException} that says what to do,
     * and the pipeline fails to load.
     */
    default void validate(Schema schema, List<Integer> stored) {}

    /** Whether the format can store arrays and maps. If it cannot, a pipeline whose sink has such a column fails to load. */
    default boolean holdsCollections() {
        return false;
    }

    /** Returns a check for rows that the format cannot hold, or null if the format can hold every row. */
    default @Nullable RowCheck check(List<Integer> stored) {
        return null;
    }

    /** Finds rows that the format cannot hold, before they are written. An instance is used by one thread. */
    interface RowCheck {
        @Nullable
        Misfit findMisfit(RowBatch rows, int row);
    }

    record Misfit(String column, String message) {}
}
