package io.logmill.row;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * A record that gave no rows, with the reason and all that is needed to try it again.
 *
 * @param charset the charset of {@code raw}
 * @param headerLine the header line of delimited text that applied to the record
 * @param fragment whether {@code raw} is only a piece of the record, so that it must never be parsed
 */
public record DeadLetter(
        Origin origin,
        long index,
        long line,
        Payload raw,
        Charset charset,
        @Nullable String headerLine,
        boolean fragment,
        Reason reason,
        String message,
        @Nullable String column) {

    public static DeadLetter of(
            RecordBatch records,
            int record,
            @Nullable String headerLine,
            Reason reason,
            String message,
            @Nullable String column) {
        RecordBatch.Source source = records.source(record);
        return new DeadLetter(
                source.origin(),
                records.index(record),
                records.line(record),
                records.raw(record),
                source.charset(),
                headerLine,
                source.fragment(),
                reason,
                message,
                column);
    }
}
