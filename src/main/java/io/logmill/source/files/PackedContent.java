package io.logmill.source.files;

import io.logmill.api.BatchHandler;
import io.logmill.api.DataFile;
import io.logmill.api.FileFormat;
import io.logmill.format.DelimitedFormat;
import io.logmill.format.text.Base64Format;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Origin;
import io.logmill.row.RecordBatch;
import java.io.IOException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** A file whose format keeps its records apart. */
final class PackedContent implements FileContent {
    private final DataFile file;
    private final Pipeline pipeline;
    private final @Nullable Charset charset;
    private final Records records;

    interface Records {
        void addTo(RecordChunks chunks) throws IOException;
    }

    PackedContent(DataFile file, Pipeline pipeline, @Nullable Charset charset, Records records) {
        this.file = file;
        this.pipeline = pipeline;
        this.charset = charset;
        this.records = records;
    }

    static FileContent of(DataFile file, FileFormat format, Pipeline pipeline) throws IOException {
        if (format instanceof Base64Format base64) {
            return new PackedContent(
                    file, pipeline, null, chunks -> base64.readRecords(file, chunks::add, chunks::addBad));
        } else if (format instanceof DelimitedFormat delimited) {
            return new PackedContent(file, pipeline, null, chunks -> delimited.readRecords(file, chunks::add));
        }
        return StoredRows.of(file, handler -> format.read(file, handler), pipeline, false);
    }

    @Override
    public Pipeline pipeline() {
        return pipeline;
    }

    @Override
    public long frame(Origin origin, boolean withoutMargins, BatchHandler<RecordBatch> handler) throws IOException {
        RecordChunks chunks = new RecordChunks(pipeline, charset, origin, handler);
        records.addTo(chunks);
        chunks.flush();
        return 0;
    }

    @Override
    public double progress(long recordBytes) throws IOException {
        return Math.min(
                1,
                (double) Math.min(recordBytes, file.channel().position())
                        / file.channel().size());
    }

    @Override
    public void close() throws IOException {
        file.channel().close();
    }
}
