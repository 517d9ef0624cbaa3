package io.logmill.api;

import io.logmill.row.RowBatch;
import java.io.IOException;

/** Writes one data file on one thread. It keeps no reference to a batch after {@link #write} returns. */
public interface FormatWriter {
    /** Appends the batch's rows whose numbers are in {@code rows}, from index {@code from} up to but not including {@code to}. */
    void write(RowBatch batch, int[] rows, int from, int to) throws IOException;

    /** An estimate of the file's size if it were finished now. */
    long sizeInBytes();

    default long memoryInBytes() {
        return 0;
    }

    /** Writes out buffered data to free memory. If the writer still holds memory afterwards, the caller finishes the file. */
    default void releaseMemory() throws IOException {}

    /** Completes the file. A writer may be dropped without this call, so it must hold no resource other than heap memory. */
    void finish() throws IOException;
}
