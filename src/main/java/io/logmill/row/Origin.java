package io.logmill.row;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a request or Kafka message came from and when: the metadata that all of its records share. */
public final class Origin {
    private final String stream;
    private final long receivedMicros;
    private final @Nullable String key;
    private final Map<String, String> headers;
    private long offset;

    /** Header names are in lower case. */
    public Origin(String stream, long offset, long receivedMicros, @Nullable String key, Map<String, String> headers) {
        this.stream = stream;
        this.offset = offset;
        this.receivedMicros = receivedMicros;
        this.key = key;
        this.headers = headers;
    }

    public String stream() {
        return stream;
    }

    public long offset() {
        return offset;
    }

    /** A request is parsed before it is stored, so the spool names its offset late, though before any sink sees it. */
    public void assignOffset(long assigned) {
        offset = assigned;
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
