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
        /** A JSON array whose strings are the records. */
        JSON,
        /** Exactly one record. */
        RECORD,
        /** Records, each after its length as four bytes. */
        RECORDS,
        /** A piece of one record, which can only become a dead letter. */
        FRAGMENT
    }

    /**
     * Where the payload stood in a larger message.
     *
     * @param headerLine the delimited header that came before it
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
