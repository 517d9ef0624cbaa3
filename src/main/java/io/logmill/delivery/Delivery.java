package io.logmill.delivery;

import io.logmill.api.BatchHandler;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Message;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a stream on its way to the sinks. Offsets in it that no message has do not exist.
 *
 * @param to the offset after it
 * @param messages may be empty if {@code parsed} is there and no sink can need only a part
 * @param parsed what the messages gave, or null if each sink must parse them itself
 */
public record Delivery(
        long from,
        long to,
        List<Message> messages,
        @Nullable List<ParsedBatch> parsed,
        long retainedBytes) {
    public static Delivery unparsed(long from, long to, List<Message> messages) {
        return new Delivery(from, to, messages, null, 0);
    }

    /** Hands over what lies at or after {@code position}. */
    void deliver(long position, Pipeline pipeline, BatchHandler<ParsedBatch> sink) throws IOException {
        List<Message> wanted = position <= from
                ? messages
                : messages.stream()
                        .filter(message -> message.origin().offset() >= position)
                        .toList();
        if (parsed != null && wanted.size() == messages.size()) {
            for (ParsedBatch batch : parsed) {
                sink.accept(batch);
            }
        } else {
            pipeline.process(wanted, sink);
        }
    }
}
