package io.logmill.api;

import io.logmill.row.RowBatch;
import java.io.IOException;

/** Writes one data file on one thread. It keeps no reference to a batch after {@link #write} returns. */
public interface FormatWriter {
    /** Appends the batch's rows whose numbers are in {@code rows}, from position {@code from} up to {@code to}. */
    void write(RowBatch batch, int[] rows, int from, int to) throws IOException;

    /** An estimate of the file's size if it were finished now. */
    long sizeInBytes();

    default long memoryInBytes() {
        return 0;
    }

    /** Writes out what is buffered, to free memory. If it still holds some afterwards, the file is finished. */
    default void releaseMemory() throws IOException {}

    /** Completes the file. A writer that is dropped without this call holds nothing but heap. */
    void finish() throws IOException;
}
