package io.logmill.format.parquet;

import io.logmill.row.ColumnVector;
import java.io.IOException;

/** Turns one column of one row group into pages, for parquet-java's page writer. */
interface ChunkEncoder {
    /** Appends the vector's rows whose numbers are in {@code rows}, from position {@code from} up to {@code to}. */
    void write(ColumnVector vector, int[] rows, int from, int to) throws IOException;

    /** An estimate of the chunk's size if it were finished now. */
    long sizeInBytes();

    long memoryInBytes();

    void finish() throws IOException;
}
