package io.logmill.sink.files.layout;

import static java.util.Objects.requireNonNull;

import io.logmill.api.BatchHandler;
import io.logmill.api.DataFile;
import io.logmill.api.FileFormat;
import io.logmill.api.FormatWriter;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import io.logmill.sink.files.FileSinkDefinition;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks one file sink against the layout that its table remembers, and adds the sink's columns to that layout. */
public final class SinkLayout {
    private final Folder table;
    private final FileSinkDefinition sink;
    private final Schema schema;

    /** The table's layout as far as it is known, or else the sink's own. */
    private volatile TableLayout known;

    private boolean fits;
    private boolean isRecorded;

    /** Touches no file yet. */
    public SinkLayout(Folder table, FileSinkDefinition sink, Schema schema) {
        this.table = table;
        this.sink = sink;
        this.schema = schema;
        this.known = TableLayout.of(sink, schema);
    }

    /** What an edit of the sink must fit. It does not wait for the store. */
    public TableLayout known() {
        return known;
    }

    /** The table's columns in their order, without changing anything. It fails if the sink does not fit. */
    public Schema peekColumns() throws IOException {
        TableLayout recorded = LayoutRecord.read(table).layout();
        return extend(recorded == null ? LayoutFromFiles.read(table, sink) : recorded)
                .arrange(sink, schema);
    }

    /** Fails if the sink does not fit. An empty table stays free to take any layout. */
    public synchronized void check() throws IOException {
        if (!fits) {
            extend(readRecord().layout());
            fits = true;
        }
    }

    /** Makes the table remember the sink's columns, and returns all of the table's in their order. */
    public synchronized Schema record() throws IOException {
        while (!isRecorded) {
            LayoutRecord stored = readRecord();
            TableLayout next = extend(stored.layout());
            if (next.equals(stored.layout()) || stored.replace(table, next)) {
                LayoutRecord.sync(table);
                isRecorded = true;
                fits = true;
            }
        }
        return known.arrange(sink, schema);
    }

    /** The format, made to record the layout before its first file and to keep every column in its place. */
    public FileFormat applyTo(FileFormat format) {
        return new FileFormat() {
            @Override
            public String extension() {
                return format.extension();
            }

            @Override
            public FormatWriter open(OutputStream out, Schema rows, List<Integer> stored) throws IOException {
                record();
                return TableLayout.isColumnar(sink)
                        ? OrderedWriter.open(format, out, rows, known)
                        : format.open(out, rows, stored);
            }

            @Override
            public void read(DataFile file, BatchHandler<RowBatch> handler) throws IOException {
                format.read(file, handler);
            }
        };
    }

    /** Begins a file for rows that the table has already. Another instance may have added their columns, so the record is read again. */
    public FormatWriter openMerged(FileFormat format, OutputStream out, Schema rows) throws IOException {
        check();
        TableLayout stored = readRecord().layout();
        for (String column : rows.names()) {
            String name = TableLayout.lowerCase(column);
            if (stored == null
                    || !(stored.positions().contains(name)
                            || stored.partitions().contains(name))) {
                throw new IOException("Its files have the column " + column + ", which the table's layout lacks.");
            }
        }
        return OrderedWriter.open(format, out, rows, requireNonNull(stored));
    }

    /** What the files say is recorded at once, so that a large table is searched only once. */
    private LayoutRecord readRecord() throws IOException {
        LayoutRecord stored = LayoutRecord.read(table);
        TableLayout found = stored.layout() == null ? LayoutFromFiles.read(table, sink) : null;
        if (found == null) {
            return stored;
        }
        stored.replace(table, found);
        return LayoutRecord.read(table);
    }

    private TableLayout extend(@Nullable TableLayout stored) throws IOException {
        TableLayout.Conflict conflict = stored == null ? null : stored.conflictWith(sink, schema);
        if (stored != null && conflict != null) {
            known = stored;
            throw new IOException(conflict.describe(table.location()));
        }
        TableLayout own = TableLayout.of(sink, schema);
        known = stored == null ? own : stored.followedBy(own);
        return known;
    }
}
