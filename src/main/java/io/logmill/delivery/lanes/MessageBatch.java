package io.logmill.delivery.lanes;

import io.logmill.pipeline.ParsedBatch;
import io.logmill.row.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Messages on their way to the sinks, with at most one stretch of each stream.
 *
 * @param parsed the result of parsing all the messages, or null if each sink must parse them itself
 */
public record MessageBatch(
        List<Stretch> stretches, @Nullable List<ParsedBatch> parsed, long retainedBytes) {
    /**
     * A range of offsets in one stream. Offsets may have gaps: an offset in the range that has no message does not exist.
     *
     * @param to the first offset after the range
     * @param messages may be left out if the batch is parsed and no sink can need only a part of it
     */
    public record Stretch(String stream, long from, long to, List<Message> messages) {
        /** Whether this stretch comes next for a reader at that position. */
        public boolean continues(long position) {
            return from <= position && position < to;
        }
    }

    public static MessageBatch unparsed(List<Stretch> stretches) {
        return new MessageBatch(stretches, null, 0);
    }
}
