package io.logmill.benchmark;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A workload's lines on disk, so that every contender reads the same bytes. */
record LogFile(Workload workload, Path path, int lines) {
    static LogFile write(Workload workload, int lines, Path folder) throws IOException {
        Path path = folder.resolve(workload + "-" + lines + ".log");
        if (!Files.exists(path)) {
            Files.write(path, (Iterable<String>) workload.lines(lines)::iterator);
            // Otherwise the first contender's syncs would wait for these bytes.
            try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
                file.force(false);
            }
        }
        return new LogFile(workload, path, lines);
    }

    /** Where each batch begins, and last where the file ends. */
    long[] batchBounds(int linesPerBatch) throws IOException {
        long[] bounds = new long[lines / linesPerBatch + 1];
        try (BufferedReader reader = Files.newBufferedReader(path)) {
            long position = 0;
            for (int line = 0; line < lines; line++) {
                position += reader.readLine().length() + 1;
                bounds[line / linesPerBatch + 1] = position;
            }
        }
        return bounds;
    }
}
