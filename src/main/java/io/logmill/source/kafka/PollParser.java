package io.logmill.source.kafka;

import io.logmill.config.PipelineDefinition;
import io.logmill.delivery.lanes.Destination;
import io.logmill.delivery.lanes.KeptBatches;
import io.logmill.delivery.lanes.MessageBatch;
import io.logmill.delivery.metrics.PipelineMetrics;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.Tally;
import io.logmill.row.DeadLetter;
import io.logmill.row.Message;
import io.logmill.source.kafka.buffer.BufferFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses what the group's consumer has read, once for all sinks, counts it, and puts it into the window. */
final class PollParser {
    /** Small batches stay in the processor's cache. */
    private static final int BATCH_MESSAGES = 1_000;

    private static final int MESSAGE_BYTES = 160;

    private final Destination destination;
    private final Pipeline pipeline;
    private final @Nullable String bufferTopic;
    private final PollWindow window;
    private final boolean joinsMessages;
    private final boolean mixesPartitions;

    PollParser(Destination destination, PipelineDefinition.Kafka kafka, PollWindow window) {
        this.destination = destination;
        this.pipeline = destination.pipeline();
        this.bufferTopic = kafka.bufferTopic();
        this.window = window;
        this.joinsMessages = pipeline.definition().framing().joins();
        this.mixesPartitions = mayMixPartitions(pipeline);
    }

    /**
     * Whether messages of several partitions may share a batch. They may not if the pipeline joins lines into records, stops on a
     * reject, or runs a script, whose rows take their stream from their batch.
     */
    static boolean mayMixPartitions(Pipeline pipeline) {
        return !pipeline.definition().framing().joins()
                && pipeline.definition().transform() == null
                && !pipeline.stopsOnReject();
    }

    /** With many partitions each has few messages in a poll, so they are parsed together where that is safe. */
    void parse(List<PollCutter.Cut> cuts) throws IOException {
        List<PollCutter.Cut> batch = new ArrayList<>();
        int messages = 0;
        for (PollCutter.Cut cut : cuts) {
            for (PollCutter.Cut piece : split(cut)) {
                if (!batch.isEmpty()
                        && (messages + piece.stretch().messages().size() > BATCH_MESSAGES
                                || !mayFollow(batch.get(batch.size() - 1), piece))) {
                    parseTogether(batch);
                    batch = new ArrayList<>();
                    messages = 0;
                }
                batch.add(piece);
                messages += piece.stretch().messages().size();
            }
        }
        if (!batch.isEmpty()) {
            parseTogether(batch);
        }
    }

    private boolean mayFollow(PollCutter.Cut last, PollCutter.Cut next) {
        return mixesPartitions && !last.partition().equals(next.partition()) && areRequests(last) == areRequests(next);
    }

    /** Splits a stretch so that each piece holds either only buffered HTTP requests or only ordinary messages. */
    private List<PollCutter.Cut> split(PollCutter.Cut cut) {
        List<Message> messages = cut.stretch().messages();
        List<PollCutter.Cut> pieces = new ArrayList<>();
        long from = cut.stretch().from();
        int first = 0;
        for (int i = 1; i < messages.size(); i++) {
            if ((i - first == BATCH_MESSAGES && !joinsMessages)
                    || BufferFormat.isPart(messages.get(i)) != BufferFormat.isPart(messages.get(first))) {
                long to = messages.get(i).origin().offset();
                pieces.add(piece(cut, from, to, messages.subList(first, i)));
                from = to;
                first = i;
            }
        }
        pieces.add(piece(cut, from, cut.stretch().to(), messages.subList(first, messages.size())));
        return pieces;
    }

    private static PollCutter.Cut piece(PollCutter.Cut whole, long from, long to, List<Message> messages) {
        return new PollCutter.Cut(
                whole.partition(), new MessageBatch.Stretch(whole.stretch().stream(), from, to, messages));
    }

    /** Whether the messages are buffered HTTP requests. An ordinary topic can hold those too, if it was once a buffer. */
    private boolean areRequests(PollCutter.Cut cut) {
        List<Message> messages = cut.stretch().messages();
        return cut.partition().id().topic().equals(bufferTopic)
                || (!messages.isEmpty() && BufferFormat.isPart(messages.get(0)));
    }

    private void parseTogether(List<PollCutter.Cut> batch) throws IOException {
        PollCutter.Cut first = batch.get(0);
        if (first.stretch().from() >= first.partition().stopsAt()) {
            return;
        }
        List<Message> messages = new ArrayList<>();
        batch.forEach(cut -> messages.addAll(cut.stretch().messages()));
        try (KeptBatches kept = new KeptBatches(destination.memory())) {
            Tally tally = pipeline.process(messages, kept);
            DeadLetter rejected = tally.firstRejected();
            // A request that was already acknowledged over HTTP must not stop a partition.
            if (rejected != null && pipeline.stopsOnReject() && !areRequests(first)) {
                long offset = rejected.origin().offset();
                first.partition().stopBefore(offset, rejected);
                messages.removeIf(message -> message.origin().offset() >= offset);
                parseTogether(List.of(piece(first, first.stretch().from(), offset, messages)));
                return;
            }
            destination
                    .metrics()
                    .count(areRequests(first) ? PipelineMetrics.Source.HTTP : PipelineMetrics.Source.KAFKA, tally);
            long bytes = kept.retainedBytes() + (long) MESSAGE_BYTES * batch.size();
            for (Message message : messages) {
                bytes += MESSAGE_BYTES + message.payload().size();
            }
            window.add(batch, kept.batches(), bytes);
        }
    }
}
