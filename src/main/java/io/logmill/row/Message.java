package io.logmill.row;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * One request, Kafka message or file: the unit that a stream's offsets count.
 *
 * @param charset what the sender declared, or null for the pipeline's
 * @param firstIndex the {@code meta.index} of the first record; above 0 when this is a part of a larger message
 * @param headerLine the delimited header that applies, when this is a part that does not begin with it
 */
public record Message(
        Origin origin,
        Payload payload,
        Format format,
        @Nullable Charset charset,
        long firstIndex,
        @Nullable String headerLine) {

    public enum Format {
        /** Text that the pipeline's framing cuts into records. */
        TEXT,
        /** A JSON array whose strings are the records. */
        JSON,
        /** Exactly one record. */
        RECORD
    }

    public Message(Origin origin, Payload payload, Format format, @Nullable Charset charset) {
        this(origin, payload, format, charset, 0, null);
    }
}
