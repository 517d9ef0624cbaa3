package io.logmill.api;

import io.logmill.row.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** A format for the data files of a table. */
public interface FileFormat {
    /** What file names end in, with the dot. */
    String extension();

    /**
     * Begins a file. The caller closes the stream.
     *
     * @param stored the columns that go into the file; the others are in its partition folders' names
     */
    FormatWriter open(OutputStream out, Schema schema, List<Integer> stored) throws IOException;
}
