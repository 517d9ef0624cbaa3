package io.logmill.sink.files;

import io.logmill.api.BatchHandler;
import io.logmill.format.parquet.ParquetRowReader;
import io.logmill.row.RowBatch;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.Comparator;

/** Reads the rows of a data file, or of every visible file below a table folder. */
public final class TableReader {
    private TableReader() {}

    public static void read(String location, BatchHandler<RowBatch> handler) throws IOException {
        String absolute = Folder.at(location).location();
        int slash = absolute.lastIndexOf('/');
        Folder parent = Folder.at(absolute.substring(0, slash + 1));
        String name = absolute.substring(slash + 1);
        Folder.Entry entry = parent.list("").stream()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IOException("There is no file or folder " + absolute));
        read(parent, name, entry, handler);
    }

    private static void read(Folder root, String path, Folder.Entry entry, BatchHandler<RowBatch> handler)
            throws IOException {
        if (entry.isFolder()) {
            for (Folder.Entry child : root.list(path).stream()
                    .sorted(Comparator.comparing(Folder.Entry::name))
                    .toList()) {
                if (!HivePaths.isHidden(child.name())) {
                    read(root, path + "/" + child.name(), child, handler);
                }
            }
        } else if (entry.size() > 0) {
            String name = root.location() + "/" + path;
            try (SeekableByteChannel file = root.open(path)) {
                ParquetRowReader.read(
                        file, entry.name(), HivePaths.valuesIn(name.substring(0, name.lastIndexOf('/'))), handler);
            } catch (IOException | RuntimeException e) {
                throw new IOException("Cannot print " + name + ": " + e.getMessage(), e);
            }
        }
    }
}
