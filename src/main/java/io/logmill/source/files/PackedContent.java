package io.logmill.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.api.BatchHandler;
import io.logmill.api.DataFile;
import io.logmill.api.FileFormat;
import io.logmill.config.ColumnDefinition;
import io.logmill.format.DelimitedFormat;
import io.logmill.format.OutputBytes;
import io.logmill.format.json.RowJson;
import io.logmill.format.text.Base64Format;
import io.logmill.format.tsfile.TsFileFormat;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.DataType;
import io.logmill.row.Message;
import io.logmill.row.Origin;
import io.logmill.row.Payload;
import io.logmill.row.Reason;
import io.logmill.row.RecordBatch;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.core.JsonGenerator;

/** A file whose format keeps its records apart. Typed rows become JSON, unless one of their columns holds the line. */
final class PackedContent implements FileContent {
    private static final int CHUNK_BYTES = 200 * 1024;

    private final DataFile file;
    private final FileFormat format;
    private final Pipeline pipeline;
    private final int lineColumn;

    PackedContent(DataFile file, FileFormat format, Pipeline given) throws IOException {
        this.file = file;
        this.format = format;
        if (format instanceof TsFileFormat tsfile) {
            tsfile.requireFit(
                    file,
                    new Schema(given.parsedColumns().stream()
                            .filter(ColumnDefinition::readsFields)
                            .map(ColumnDefinition::column)
                            .toList()));
        }
        List<Schema> stored = new ArrayList<>();
        if (!(format instanceof DelimitedFormat)) {
            Peek.<RowBatch>until(handler -> format.read(file, handler), rows -> stored.add(rows.schema()));
        }
        this.lineColumn = stored.isEmpty() ? -1 : findLineColumn(stored.get(0), given);
        this.pipeline = stored.isEmpty() || lineColumn >= 0
                ? given
                : TypedRows.pipelineFor(given, stored.get(0), format instanceof TsFileFormat);
    }

    private int findLineColumn(Schema stored, Pipeline given) {
        String named = given.definition().envelopeField();
        List<String> names = named != null
                ? List.of(named)
                : stored.names().stream()
                        .filter(name -> !file.partition().containsKey(name.toLowerCase(Locale.ROOT)))
                        .toList();
        int column = names.size() == 1 && (named != null || !TypedRows.hasEveryColumn(given, stored))
                ? stored.indexOf(names.get(0))
                : -1;
        return column >= 0
                        && (stored.column(column).type().isText()
                                || stored.column(column).type().kind() == DataType.Kind.BINARY)
                ? column
                : -1;
    }

    @Override
    public Pipeline pipeline() {
        return pipeline;
    }

    @Override
    public long frame(Origin origin, boolean withoutMargins, BatchHandler<RecordBatch> handler) throws IOException {
        Chunks chunks = new Chunks(origin, handler);
        if (format instanceof Base64Format base64) {
            base64.readRecords(file, chunks::add, chunks::addBad);
        } else if (format instanceof DelimitedFormat delimited) {
            delimited.readRecords(file, chunks::add);
        } else {
            OutputBytes object = new OutputBytes();
            JsonGenerator json = RowJson.generator(object);
            format.read(file, rows -> {
                for (int row = 0; row < rows.size(); row++) {
                    object.clear();
                    if (lineColumn < 0) {
                        RowJson.write(json, rows, row);
                        json.flush();
                    } else if (rows.vector(lineColumn).hasValue(row)) {
                        object.write(rows.vector(lineColumn).copyBytes(row));
                    }
                    chunks.add(Payload.of(object.array(), 0, object.size()));
                }
            });
        }
        chunks.flush();
        return 0;
    }

    /** Gathers records into messages, for the framer to apply the charset and the size limit. */
    private final class Chunks {
        private final Origin origin;
        private final BatchHandler<RecordBatch> handler;
        private final OutputBytes packed = new OutputBytes();
        private long first;
        private long next;

        Chunks(Origin origin, BatchHandler<RecordBatch> handler) {
            this.origin = origin;
            this.handler = handler;
        }

        void add(Payload record) throws IOException {
            packed.write(ByteBuffer.allocate(Integer.BYTES)
                    .putInt((int) record.size())
                    .array());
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
                            lineColumn < 0 ? null : UTF_8,
                            new Message.Part(first, first + 1, null, false)),
                    handler);
            packed.clear();
            first = next;
        }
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
