package io.logmill.parse;

import static java.util.Objects.requireNonNull;

import io.logmill.api.BatchHandler;
import io.logmill.row.Bytes;
import io.logmill.row.Origin;
import io.logmill.row.Payload;
import io.logmill.row.RecordBatch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Joins lines into multi-line records. A record may go on in a later Kafka message with its key, but only among the
 * messages of one run: the source holds messages back until that is enough.
 */
final class LineJoiner implements BatchHandler<RecordBatch> {
    private final RecordStarts starts;
    private final int maxLines;
    private final int maxBytes;
    private final RecordBuffer records;
    private final Map<@Nullable String, Open> openByKey = new LinkedHashMap<>();
    private @Nullable Origin message;
    private long nextIndex;

    private static final class Open extends ByteArrayOutputStream {
        final RecordBatch.Source source;
        final long index;
        final long line;
        int lines;

        /** Blank lines at the end are no part of the record. */
        int filled;

        Open(RecordBatch.Source source, long index, long line) {
            super(256);
            this.source = source;
            this.index = index;
            this.line = line;
        }

        Payload text() {
            return Payload.of(buf, 0, filled);
        }
    }

    LineJoiner(RecordStarts starts, int maxLines, int maxBytes, RecordBuffer records) {
        this.starts = starts;
        this.maxLines = maxLines;
        this.maxBytes = maxBytes;
        this.records = records;
    }

    @Override
    public void accept(RecordBatch lines) throws IOException {
        for (int line = 0; line < lines.size(); line++) {
            RecordBatch.Source source = lines.source(line);
            if (!source.origin().isSameMessage(message)) {
                message = source.origin();
                nextIndex = lines.index(line);
            }
            String key = source.origin().key();
            Open open = openByKey.get(key);
            boolean isWhole = source.defect() != null || lines.isOversized(line);
            if (open != null && (isWhole || !fits(open, lines, line) || starts.isStart(lines, line))) {
                close(requireNonNull(openByKey.remove(key)));
                open = null;
            }
            boolean isBlank = Bytes.isBlank(lines.data(), lines.start(line), lines.end(line));
            if (isWhole || (isBlank && open == null)) {
                records.moveTo(source, nextIndex++, lines.line(line));
                records.addWhole(lines.raw(line));
                continue;
            } else if (open == null) {
                open = new Open(source, nextIndex++, lines.line(line));
                openByKey.put(key, open);
            } else {
                open.write('\n');
            }
            open.write(lines.data(), lines.start(line), lines.end(line) - lines.start(line));
            open.lines++;
            open.filled = isBlank ? open.filled : open.size();
        }
    }

    private boolean fits(Open open, RecordBatch lines, int line) {
        return open.lines < maxLines && open.size() + 1 + lines.end(line) - lines.start(line) <= maxBytes;
    }

    private void close(Open open) throws IOException {
        records.moveTo(open.source, open.index, open.line);
        records.addWhole(open.text());
    }

    void closeAll() throws IOException {
        for (Open open : openByKey.values()) {
            close(open);
        }
        openByKey.clear();
    }
}
