package io.logmill.parse;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.api.BatchHandler;
import io.logmill.api.RecordEnds;
import io.logmill.config.PipelineDefinition.Framing;
import io.logmill.row.Message;
import io.logmill.row.Payload;
import io.logmill.row.RecordBatch;
import io.logmill.row.SpillBuffer;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Cuts messages into batches of records, holding only one batch in memory however large a message is. */
public final class Framer {
    private static final Map<Charset, Boolean> EXTENDS_ASCII = new ConcurrentHashMap<>();

    private final Framing framing;
    private final RecordEnds recordEnds;
    private final Charset defaultCharset;
    private final int maxRecordBytes;

    public Framer(Framing framing, RecordEnds recordEnds, Charset defaultCharset, int maxRecordBytes) {
        this.framing = framing;
        this.recordEnds = recordEnds;
        this.defaultCharset = defaultCharset;
        this.maxRecordBytes = maxRecordBytes;
    }

    public void frame(List<Message> messages, BatchHandler<RecordBatch> handler) throws IOException {
        long expectedBytes = 0;
        for (Message message : messages) {
            expectedBytes += message.payload().size();
        }
        RecordBuffer records = new RecordBuffer(expectedBytes, maxRecordBytes, handler);
        for (Message message : messages) {
            frame(message, records);
        }
        records.emit();
    }

    private void frame(Message message, RecordBuffer records) throws IOException {
        Charset declared = message.charset();
        if (message.format() == Message.Format.JSON) {
            records.begin(message, UTF_8, true);
            JsonRecords.read(message.payload(), declared == null ? UTF_8 : declared, records);
            return;
        }
        Charset charset = declared == null ? defaultCharset : declared;
        if (charset.equals(UTF_8) || EXTENDS_ASCII.computeIfAbsent(charset, Framer::extendsAscii)) {
            records.begin(message, charset, message.part().decoded());
            cut(message.format(), message.payload(), records);
            return;
        }
        // In UTF-16 and its like, a line break cannot be found without decoding.
        try (SpillBuffer decoded = new SpillBuffer()) {
            Writer utf8 = new OutputStreamWriter(decoded, UTF_8);
            new InputStreamReader(message.payload().open(), charset).transferTo(utf8);
            utf8.flush();
            records.begin(message, UTF_8, true);
            cut(message.format(), decoded.payload(), records);
        }
    }

    private void cut(Message.Format format, Payload text, RecordBuffer records) throws IOException {
        if (format == Message.Format.RECORD) {
            records.addWhole(text);
        } else if (format == Message.Format.FRAGMENT) {
            records.addOversized(text);
        } else if (format == Message.Format.RECORDS) {
            addLengthPrefixed(text, records);
        } else if (framing == Framing.WHOLE || text.size() == 0) {
            records.addWhole(withoutFinalLineBreak(text));
        } else {
            records.addLines(text, recordEnds, lineBreakOf(text));
        }
    }

    private static void addLengthPrefixed(Payload packed, RecordBuffer records) throws IOException {
        for (long at = 0; at < packed.size(); ) {
            long start = at + Integer.BYTES;
            long length = start > packed.size()
                    ? -1
                    : ByteBuffer.wrap(packed.slice(at, start).toArray()).getInt();
            if (length < 0 || start + length > packed.size()) {
                // Not packed by us after all. It is kept, since failing here would stop the partition for ever.
                records.addOversized(packed.slice(at, packed.size()));
                return;
            }
            at = start + length;
            records.addWhole(packed.slice(start, at));
        }
    }

    static Payload withoutFinalLineBreak(Payload text) throws IOException {
        long end = text.size();
        if (end > 0 && text.byteAt(end - 1) == '\n') {
            end -= end > 1 && text.byteAt(end - 2) == '\r' ? 2 : 1;
        }
        return text.slice(0, end);
    }

    /** A lone CR is data, or a sender could forge lines with it, unless the text has no other line ends. */
    private static byte lineBreakOf(Payload text) throws IOException {
        boolean onlyCarriageReturns = text.byteAt(text.size() - 1) == '\r' && text.find((byte) '\n', 0) == text.size();
        return onlyCarriageReturns ? (byte) '\r' : (byte) '\n';
    }

    private static boolean extendsAscii(Charset charset) {
        byte[] ascii = new byte[128];
        for (int i = 0; i < ascii.length; i++) {
            ascii[i] = (byte) i;
        }
        return new String(ascii, charset).equals(new String(ascii, US_ASCII));
    }
}
