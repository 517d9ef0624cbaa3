package io.logmill.row;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * One request, Kafka message or file: the unit that a stream's offsets count.
 *
 * @param charset what the sender declared, or null for the pipeline's
 */
public record Message(
        Origin origin,
        Payload payload,
        Format format,
        @Nullable Charset charset,
        Part part) {
    public enum Format {
        /** Text that the pipeline's framing cuts into records. */
        TEXT,
        /** JSON strings or envelopes, in arrays or one after another. If any of the message is malformed, none of it is read. */
        JSON,
        /** Like {@code JSON}, but each line is read on its own. A malformed line becomes a dead letter. */
        JSON_LINES,
        /** Like {@code JSON}, but for a Kafka value. If it is malformed, the rest from that point on becomes a dead letter. */
        JSON_VALUE,
        /** An envelope that became a dead letter. */
        ENVELOPE,
        /** An OpenTelemetry request to export logs. */
        OTLP_PROTOBUF,
        OTLP_JSON,
        /** Exactly one record. */
        RECORD,
        /** Several records, each preceded by its length in four bytes. */
        RECORDS,
        /** A piece of one record, which can only become a dead letter. */
        FRAGMENT,
        /** Lines with their headers, which a protocol's decoder has packed. */
        PACKED,
        /**
         * Like {@code PACKED}, but from a syslog listener. No sender waits for a reply, so the lines are counted when they are
         * read back.
         */
        SYSLOG,
        /** Like {@code PACKED}, but the items are records that have already been framed. */
        PACKED_RECORDS;

        /** Whether the message still needs framing. It does not if it holds records that have already been framed. */
        public boolean holdsLines() {
            return this != RECORD && this != RECORDS && this != FRAGMENT && this != ENVELOPE && this != PACKED_RECORDS;
        }
    }

    /**
     * Where the payload stood in a larger message.
     *
     * @param headerLine the header line of delimited text that came before the payload
     * @param decoded whether that message was decoded as a whole, which left U+FFFD wherever it was invalid
     */
    public record Part(
            long firstIndex, long firstLine, @Nullable String headerLine, boolean decoded) {
        public static final Part WHOLE = new Part(0, 1, null, false);
    }

    public Message(Origin origin, Payload payload, Format format, @Nullable Charset charset) {
        this(origin, payload, format, charset, Part.WHOLE);
    }
}
