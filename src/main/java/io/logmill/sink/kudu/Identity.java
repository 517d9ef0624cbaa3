package io.logmill.sink.kudu;

import io.logmill.config.Metadata;
import io.logmill.row.Column;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The four columns that identify a row on every replay. The sink fills them where the pipeline does not. */
enum Identity {
    STREAM(Metadata.Kind.STREAM),
    OFFSET(Metadata.Kind.OFFSET),
    INDEX(Metadata.Kind.INDEX),
    MATCH(Metadata.Kind.MATCH);

    private final Metadata.Kind kind;

    Identity(Metadata.Kind kind) {
        this.kind = kind;
    }

    Metadata source() {
        return new Metadata(kind, "");
    }

    Column column() {
        return new Column("meta_" + name().toLowerCase(Locale.ROOT), source().naturalType(), true);
    }

    static @Nullable Identity named(String column) {
        return Arrays.stream(values())
                .filter(part -> part.column().name().equalsIgnoreCase(column))
                .findFirst()
                .orElse(null);
    }
}
