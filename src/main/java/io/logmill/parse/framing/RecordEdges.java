package io.logmill.parse.framing;

import io.logmill.api.BatchHandler;
import io.logmill.row.Origin;
import io.logmill.row.Payload;
import io.logmill.row.RecordBatch;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds out, without joining anything, whether each writer's lines begin and end between records. A source uses this to decide
 * which lines to hold back. Lines are numbered from 0 in the order in which they come. It serves one thread.
 */
public final class RecordEdges implements BatchHandler<RecordBatch> {
    private static final long BYTES_PER_TEXT = 32;

    private final @Nullable Wrapper wrapper;
    private final @Nullable RecordStarts starts;
    private final int maxLines;
    private final int maxBytes;
    private final Map<WriterKey, Edge> edges = new LinkedHashMap<>();
    private long writerBytes;
    private long nextNumber;

    /** The two ends of one writer's lines. */
    public final class Edge {
        private boolean beginsRecord;
        private boolean endsInLine;
        private long lastLine;
        private long recordStart;
        private int recordLines;
        private long recordBytes;
        private long storedBytes;

        /** Whether the first line begins a record, unless it is the rest of a line that came before. */
        public boolean beginsRecord() {
            return beginsRecord;
        }

        /** Whether the last line is a piece of a longer one. */
        public boolean endsInLine() {
            return endsInLine;
        }

        /** Whether the last record may go on. */
        public boolean isOpen() {
            return endsInLine || (starts != null && recordLines > 0);
        }

        /** The number of the writer's last line. */
        public long lastLine() {
            return lastLine;
        }

        /** The number of the line with which its last record begins. */
        public long recordStart() {
            return recordStart;
        }

        /** About what the lines of its last record take, with their headers. */
        public long storedBytes() {
            return storedBytes;
        }
    }

    RecordEdges(@Nullable Wrapper wrapper, @Nullable RecordStarts starts, int maxLines, int maxBytes) {
        this.wrapper = wrapper;
        this.starts = starts;
        this.maxLines = maxLines;
        this.maxBytes = maxBytes;
    }

    @Override
    public void accept(RecordBatch lines) throws IOException {
        for (int line = 0; line < lines.size(); line++, nextNumber++) {
            Origin origin = lines.source(line).origin();
            if (!isJoinable(lines, line)) {
                // It is a record of its own, which ends its writer's.
                Edge edge = wrapper == null
                                && !RecordBatch.Defect.NO_DATA.equals(
                                        lines.source(line).defect())
                        ? edgeOf(WriterKey.of(origin, ""), true)
                        : null;
                if (edge != null) {
                    edge.recordLines = 0;
                }
            } else if (wrapper == null) {
                add(
                        WriterKey.of(origin, ""),
                        lines.raw(line),
                        lines.source(line).charset(),
                        true,
                        storedBytes(lines, line));
            } else {
                Wrapper.Piece piece = wrapper.unwrap(lines, line);
                if (piece != null) {
                    add(
                            WriterKey.of(origin, piece.writer()),
                            piece.content(),
                            piece.charset(),
                            piece.endsLine(),
                            storedBytes(lines, line));
                }
            }
        }
    }

    private static boolean isJoinable(RecordBatch lines, int line) {
        return lines.source(line).defect() == null && !lines.isOversized(line);
    }

    private static long storedBytes(RecordBatch lines, int line) {
        long bytes = BYTES_PER_TEXT + lines.end(line) - lines.start(line);
        for (String header : lines.source(line).origin().headers().values()) {
            bytes += BYTES_PER_TEXT + header.length();
        }
        return bytes;
    }

    /** A line in pieces is judged by its first. If that is wrong, a record is only held for longer than it need be. */
    private void add(WriterKey writer, Payload content, Charset charset, boolean endsLine, long storedBytes) {
        boolean isStart = starts == null || starts.isStart(content, charset);
        Edge edge = edgeOf(writer, isStart);
        if (edge == null) {
            return;
        }
        if (!edge.endsInLine) {
            if (isStart
                    || edge.recordLines == 0
                    || edge.recordLines == maxLines
                    || edge.recordBytes + 1 + content.size() > maxBytes) {
                edge.recordStart = nextNumber;
                edge.recordLines = 0;
                edge.recordBytes = -1;
                edge.storedBytes = writer.bytes();
            }
            edge.recordLines++;
            edge.recordBytes++;
        }
        edge.recordBytes += content.size();
        edge.storedBytes += storedBytes;
        edge.endsInLine = !endsLine;
        edge.lastLine = nextNumber;
    }

    /** Null if there are more writers than memory for them. */
    private @Nullable Edge edgeOf(WriterKey writer, boolean beginsRecord) {
        Edge edge = edges.get(writer);
        if (edge == null && writerBytes < OpenRecords.MAX_BYTES) {
            edge = new Edge();
            edge.beginsRecord = beginsRecord;
            edges.put(writer, edge);
            writerBytes += writer.bytes();
        }
        return edge;
    }

    /** The writer of a line, or null if the line cannot be joined with any other. */
    public @Nullable WriterKey writerOf(RecordBatch lines, int line) throws IOException {
        Origin origin = lines.source(line).origin();
        if (!isJoinable(lines, line)) {
            return null;
        } else if (wrapper == null) {
            return WriterKey.of(origin, "");
        }
        Wrapper.Piece piece = wrapper.unwrap(lines, line);
        return piece == null ? null : WriterKey.of(origin, piece.writer());
    }

    /** How many lines it has seen. */
    public long lines() {
        return nextNumber;
    }

    /** The writers, in the order of their first lines. */
    public Map<WriterKey, Edge> byWriter() {
        return Collections.unmodifiableMap(edges);
    }
}
