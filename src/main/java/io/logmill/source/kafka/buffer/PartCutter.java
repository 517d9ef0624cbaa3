package io.logmill.source.kafka.buffer;

import io.logmill.api.BatchHandler;
import io.logmill.intake.RefusedException;
import io.logmill.parse.envelope.PackedWriter;
import io.logmill.row.Message;
import io.logmill.row.Payload;
import io.logmill.row.Reason;
import io.logmill.row.RecordBatch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.NavigableMap;
import tools.jackson.databind.json.JsonMapper;

/** Packs the records of one request into parts that each fit a Kafka message. */
final class PartCutter implements BatchHandler<RecordBatch> {
    private final int capacity;
    private final int headerAllowance;
    private final NavigableMap<Long, String> headerLines;
    private final BatchHandler<Message> parts;

    /**
     * Begins a request.
     *
     * @param capacity the most bytes that a part's records and their lengths may have
     * @param headerAllowance the bytes of headers that a part may have besides
     * @param headerLines the request's delimited headers by index, since a part needs the one before it
     */
    PartCutter(int capacity, int headerAllowance, NavigableMap<Long, String> headerLines, BatchHandler<Message> parts) {
        this.capacity = capacity;
        this.headerAllowance = headerAllowance;
        this.headerLines = headerLines;
        this.parts = parts;
    }

    @Override
    public void accept(RecordBatch records) throws IOException {
        for (int from = 0, to; from < records.size(); from = to) {
            RecordBatch.Source source = records.source(from);
            int room = capacity
                    - Math.max(
                            0,
                            JsonMapper.shared()
                                            .writeValueAsBytes(source.origin().headers())
                                            .length
                                    - headerAllowance);
            to = from + 1;
            if (records.isOversized(from) || packedBytes(records, from) > room) {
                sendInPieces(records, from, room);
                continue;
            } else if (source.defect() != null && !isToldByFormat(source.defect())) {
                ByteArrayOutputStream packed = new ByteArrayOutputStream();
                new PackedWriter(packed).addDefective(records.raw(from), source.defect());
                send(records, from, Payload.of(packed.toByteArray()), Message.Format.PACKED_RECORDS);
                continue;
            } else if (source.defect() != null) {
                send(
                        records,
                        from,
                        records.raw(from),
                        RecordBatch.Defect.NO_DATA.equals(source.defect())
                                ? Message.Format.TEXT
                                : Message.Format.ENVELOPE);
                continue;
            }
            int bytes = packedBytes(records, from);
            for (;
                    to < records.size()
                            && !records.isOversized(to)
                            && records.source(to).equals(source)
                            && records.index(to) == records.index(to - 1) + 1
                            && bytes + packedBytes(records, to) <= room;
                    to++) {
                bytes += packedBytes(records, to);
            }
            ByteBuffer packed = ByteBuffer.allocate(bytes);
            for (int record = from; record < to; record++) {
                int length = records.end(record) - records.start(record);
                packed.putInt(length).put(records.data(), records.start(record), length);
            }
            send(records, from, Payload.of(packed.array()), Message.Format.RECORDS);
        }
    }

    /** Whether reading the bytes again, as text or as an envelope, will find the same defect. */
    private static boolean isToldByFormat(RecordBatch.Defect defect) {
        return RecordBatch.Defect.NO_DATA.equals(defect) || defect.reason() == Reason.BAD_ENVELOPE;
    }

    private void sendInPieces(RecordBatch records, int record, int room) throws IOException {
        if (room < capacity / 8) {
            throw new RefusedException(
                    RefusedException.Kind.TOO_LARGE,
                    "The envelope fields of line " + records.line(record)
                            + " do not fit into a message of the buffer topic. Raise the topic's max.message.bytes.");
        }
        Payload bytes = records.raw(record);
        for (long at = 0; at < bytes.size(); at += room) {
            send(records, record, bytes.slice(at, Math.min(bytes.size(), at + room)), Message.Format.FRAGMENT);
        }
    }

    private static int packedBytes(RecordBatch records, int record) {
        return Integer.BYTES + records.end(record) - records.start(record);
    }

    private void send(RecordBatch records, int record, Payload payload, Message.Format format) throws IOException {
        RecordBatch.Source source = records.source(record);
        Map.Entry<Long, String> header = headerLines.lowerEntry(records.index(record));
        Message.Part place = new Message.Part(
                records.index(record),
                records.line(record),
                header == null ? null : header.getValue(),
                source.decoded());

        parts.accept(new Message(source.origin(), payload, format, source.charset(), place));
    }
}
