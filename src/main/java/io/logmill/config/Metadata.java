package io.logmill.config;

import io.logmill.row.DataType;
import io.logmill.row.Origin;
import java.util.Locale;

/**
 * A {@code meta.*} source.
 *
 * @param header the name of the header that holds the value, in lower case; empty if none does
 */
public record Metadata(Kind kind, String header) {
    public static final String PREFIX = "meta.";

    private static final String HEADER_PREFIX = "meta.header.";

    public enum Kind {
        RAW,
        RECEIVED,
        STREAM,
        OFFSET,
        INDEX,
        MATCH,
        KEY,
        PEER,
        TOPIC,
        HEADER
    }

    /** Reads a source's name. Throws {@link IllegalArgumentException} with a message that says what to do. */
    static Metadata parse(String text) {
        String name = text.toLowerCase(Locale.ROOT);
        if (name.startsWith(HEADER_PREFIX) && name.length() > HEADER_PREFIX.length()) {
            return new Metadata(Kind.HEADER, name.substring(HEADER_PREFIX.length()));
        }
        for (Kind kind : Kind.values()) {
            if (kind != Kind.HEADER && name.equalsIgnoreCase(PREFIX + kind.name())) {
                return new Metadata(kind, kind == Kind.PEER ? Origin.PEER : kind == Kind.TOPIC ? Origin.TOPIC : "");
            }
        }
        throw new IllegalArgumentException("Use meta.raw, meta.received, meta.stream, meta.offset, meta.index, "
                + "meta.match, meta.key, meta.peer, meta.topic, meta.rest or meta.header.NAME.");
    }

    /** The default type of a column that reads this source. */
    public DataType naturalType() {
        return switch (kind) {
            case RECEIVED -> DataType.of(DataType.Kind.TIMESTAMP);
            case OFFSET, INDEX -> DataType.of(DataType.Kind.INT64);
            case MATCH -> DataType.of(DataType.Kind.INT32);
            case RAW, STREAM, KEY, PEER, TOPIC, HEADER -> DataType.STRING;
        };
    }
}
