package io.logmill.source.kafka;

import io.logmill.api.BatchHandler;
import io.logmill.row.Message;
import io.logmill.row.Payload;
import io.logmill.row.RecordBatch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.NavigableMap;

/** Packs the records of one request into parts that each fit a Kafka message. */
final class PartCutter implements BatchHandler<RecordBatch> {
    private final int capacity;
    private final NavigableMap<Long, String> headerLines;
    private final BatchHandler<Message> parts;

    /**
     * Begins a request.
     *
     * @param capacity the most bytes that a part's records and their lengths may have
     * @param headerLines the request's delimited headers by index, since a part needs the one before it
     */
    PartCutter(int capacity, NavigableMap<Long, String> headerLines, BatchHandler<Message> parts) {
        this.capacity = capacity;
        this.headerLines = headerLines;
        this.parts = parts;
    }

    @Override
    public void accept(RecordBatch records) throws IOException {
        for (int from = 0, to; from < records.size(); from = to) {
            if (records.isOversized(from)) {
                Payload record = records.raw(from);
                for (long at = 0; at < record.size(); at += capacity) {
                    send(
                            records,
                            from,
                            record.slice(at, Math.min(record.size(), at + capacity)),
                            Message.Format.FRAGMENT);
                }
                return;
            }
            int bytes = packedBytes(records, from);
            for (to = from + 1;
                    to < records.size() && !records.isOversized(to) && bytes + packedBytes(records, to) <= capacity;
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
