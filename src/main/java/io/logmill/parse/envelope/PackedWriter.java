package io.logmill.parse.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.row.Payload;
import io.logmill.row.RecordBatch;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Packs lines with their headers into one message, so that everything after the decoder works the same for every protocol. */
public final class PackedWriter {
    private final OutputStream out;
    private final ByteBuffer itemHeader = ByteBuffer.allocate(PackedItem.HEADER_BYTES);
    private Map<String, String> shared = Map.of();
    private RecordBatch.@Nullable Source lastSource;
    private long nextNumber = -1;

    public PackedWriter(OutputStream out) {
        this.out = out;
    }

    /** Gives the headers, whose names are in lower case, to all lines that follow. */
    public void shareHeaders(Map<String, String> headers) throws IOException {
        if (!headers.equals(shared)) {
            writeHeaders(PackedItem.SHARED_HEADERS, headers);
            shared = headers;
        }
    }

    /** Gives further headers to the next line. */
    public void addHeaders(Map<String, String> headers) throws IOException {
        writeHeaders(PackedItem.OWN_HEADERS, headers);
    }

    public void addLine(Payload line) throws IOException {
        write(PackedItem.LINE, line);
    }

    /** Adds bytes that can only become a dead letter. */
    public void addDefective(Payload bytes, RecordBatch.Defect defect) throws IOException {
        write(PackedItem.DEFECT, Payload.of((defect.reason().name() + " " + defect.message()).getBytes(UTF_8)));
        addLine(bytes);
    }

    /** Adds an object of Splunk's HTTP Event Collector. Where its line stands depends on the pipeline that reads it. */
    public void addEvent(Payload object) throws IOException {
        write(PackedItem.EVENT, object);
    }

    /** Adds a line that was read before, with all that is known of it. */
    public void copy(RecordBatch lines, int line) throws IOException {
        RecordBatch.Source source = lines.source(line);
        shareHeaders(source.origin().headers());
        if (lastSource == null
                || lastSource.decoded() != source.decoded()
                || !lastSource.charset().equals(source.charset())) {
            write(
                    PackedItem.CHARSET,
                    Payload.of(
                            ((source.decoded() ? "1" : "0") + source.charset().name()).getBytes(UTF_8)));
        }
        lastSource = source;
        if (lines.line(line) != nextNumber) {
            write(
                    PackedItem.NUMBER,
                    Payload.of(ByteBuffer.allocate(Long.BYTES)
                            .putLong(lines.line(line))
                            .array()));
        }
        nextNumber = lines.line(line) + 1;
        if (source.defect() == null) {
            addLine(lines.raw(line));
        } else {
            addDefective(lines.raw(line), source.defect());
        }
    }

    private void writeHeaders(PackedItem item, Map<String, String> headers) throws IOException {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        DataOutputStream texts = new DataOutputStream(content);
        for (Map.Entry<String, String> header : headers.entrySet()) {
            for (String text : List.of(header.getKey(), header.getValue())) {
                byte[] utf8 = text.getBytes(UTF_8);
                texts.writeInt(utf8.length);
                texts.write(utf8);
            }
        }
        write(item, Payload.of(content.toByteArray()));
    }

    private void write(PackedItem item, Payload content) throws IOException {
        out.write(itemHeader
                .put(0, item.tag)
                .putInt(1, Math.toIntExact(content.size()))
                .array());
        content.writeTo(out);
    }
}
