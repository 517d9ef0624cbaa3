package io.logmill.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.api.BatchHandler;
import io.logmill.format.OutputBytes;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Message;
import io.logmill.row.Origin;
import io.logmill.row.Payload;
import io.logmill.row.Reason;
import io.logmill.row.RecordBatch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Gathers records into messages, for the framer to apply the charset and the size limit. */
final class RecordChunks {
    private static final int CHUNK_BYTES = 200 * 1024;

    private final Pipeline pipeline;
    private final @Nullable Charset charset;
    private final Origin origin;
    private final BatchHandler<RecordBatch> handler;
    private final OutputBytes packed = new OutputBytes();
    private long first;
    private long next;

    /** Without a charset, the pipeline's applies. */
    RecordChunks(Pipeline pipeline, @Nullable Charset charset, Origin origin, BatchHandler<RecordBatch> handler) {
        this.pipeline = pipeline;
        this.charset = charset;
        this.origin = origin;
        this.handler = handler;
    }

    void add(Payload record) throws IOException {
        packed.write(
                ByteBuffer.allocate(Integer.BYTES).putInt((int) record.size()).array());
        record.writeTo(packed);
        next++;
        if (packed.size() >= CHUNK_BYTES) {
            flush();
        }
    }

    void addBad(Payload line, String problem) throws IOException {
        flush();
        RecordBatch bad = new RecordBatch(line.toArray());
        bad.add(
                new RecordBatch.Source(
                        origin, UTF_8, false, null, new RecordBatch.Defect(Reason.BAD_ENVELOPE, problem)),
                0,
                bad.data().length,
                next,
                next + 1);
        handler.accept(bad);
        first = ++next;
    }

    void flush() throws IOException {
        pipeline.frame(
                new Message(
                        origin,
                        Payload.of(packed.array(), 0, packed.size()),
                        Message.Format.RECORDS,
                        charset,
                        new Message.Part(first, first + 1, null, false)),
                handler);
        packed.clear();
        first = next;
    }
}
