package io.logmill.row;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a request or Kafka message came from and when: the metadata that all of its records share. */
public final class Origin {
    /**
     * The prefix of the headers that carry the partition values of a loaded file. For example, the folder {@code dt=2025-05-06}
     * gives the header {@code /dt}. If a record lacks the field for the column {@code dt}, the column takes that header's value.
     */
    public static final String FOLDER = "/";

    /** The header that holds the sender's address. Names that begin with a colon are reserved for Logmill, so no sender can set them. */
    public static final String PEER = ":peer";

    /** The header that holds a Kafka message's topic. */
    public static final String TOPIC = ":topic";

    /** The header by which a protocol tells apart the files or containers of one sender. */
    public static final String WRITER = ":writer";

    /** The header that marks a record whose container wrapper has been removed, so that a replay does not try to remove it again. */
    public static final String UNWRAPPED = ":unwrapped";

    /** The most that one header, or one field of an envelope, may hold. */
    public static final int MAX_HEADER_BYTES = 64 * 1024;

    private final String stream;
    private final long receivedMicros;
    private final @Nullable String key;
    private final Map<String, String> headers;
    private final Place place;

    /** The message's place in its stream, which all origins of that message share. */
    private static final class Place {
        long offset;
    }

    /** Header names are in lower case. */
    public Origin(String stream, long offset, long receivedMicros, @Nullable String key, Map<String, String> headers) {
        this(stream, new Place(), receivedMicros, key, headers);
        place.offset = offset;
    }

    private Origin(String stream, Place place, long receivedMicros, @Nullable String key, Map<String, String> headers) {
        this.stream = stream;
        this.place = place;
        this.receivedMicros = receivedMicros;
        this.key = key;
        this.headers = headers;
    }

    /** Whether a header of this name may come from a sender. */
    public static boolean isSendersHeader(String name) {
        return !name.startsWith(":");
    }

    /** Returns the origin for one record of this message, whose envelope has headers of its own. */
    public Origin withHeaders(Map<String, String> own) {
        return new Origin(stream, place, receivedMicros, key, own);
    }

    public boolean isSameMessage(@Nullable Origin other) {
        return other != null && place == other.place;
    }

    public String stream() {
        return stream;
    }

    public long offset() {
        return place.offset;
    }

    /** Sets the offset once the spool has stored the request. That happens after parsing, but before any sink sees the request. */
    public void assignOffset(long assigned) {
        place.offset = assigned;
    }

    public long receivedMicros() {
        return receivedMicros;
    }

    public @Nullable String key() {
        return key;
    }

    public Map<String, String> headers() {
        return headers;
    }
}
