package io.logmill.source.kafka.buffer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.delivery.Failures;
import io.logmill.intake.IdempotencyKey;
import io.logmill.intake.IdempotencyKeys;
import io.logmill.intake.RefusedException;
import io.logmill.intake.Request;
import io.logmill.intake.RequestBuffer;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.Tally;
import io.logmill.row.Message;
import io.logmill.row.Payload;
import io.logmill.source.kafka.Brokers;
import io.logmill.source.kafka.KafkaClients;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Stores each request as one transaction on one partition of a topic, from which any instance delivers it. */
public final class KafkaBuffer implements RequestBuffer {
    private static final int PRODUCERS = 4;
    private static final int LARGEST_MESSAGE_BYTES = 8 << 20;

    /**
     * The bytes reserved in each message for Kafka's framing, the names of Logmill's headers, and header numbers that grow from
     * part to part.
     */
    private static final int FRAMING_BYTES = 256;

    private final Pipeline pipeline;
    private final String topic;
    private final KafkaClients clients;
    private final List<TransactionalProducer> producers;
    private final AtomicInteger nextProducer = new AtomicInteger();
    private final AtomicInteger nextPartition = new AtomicInteger();
    private volatile @Nullable Sizes sizes;

    /**
     * The size limits of the topic.
     *
     * @param fitting the pipeline, limited so that it refuses records that would not fit a message
     */
    private record Sizes(int messageBytes, int recordBytes, Pipeline fitting) {}

    public KafkaBuffer(Pipeline pipeline, String topic, IdempotencyKeys keys, KafkaClients clients) {
        this.pipeline = pipeline;
        this.topic = topic;
        this.clients = clients;
        this.producers = Stream.generate(() -> new TransactionalProducer(keys))
                .limit(PRODUCERS)
                .toList();
    }

    @Override
    public Tally accept(Request request, Screening screening) throws IOException {
        try {
            Sizes known = Objects.requireNonNullElseGet(sizes, this::askSizes);
            Message message = request.toMessage(pipeline, topic);
            Tally tally = screening.parse(known.fitting(), message, batch -> {});
            if (tally.records() > 0) {
                store(message, request.idempotencyKey(), tally.headerLines(), known);
            }
            return tally;
        } catch (KafkaException e) {
            // The topic's limit may have changed.
            sizes = null;
            throw RefusedException.unavailable("Cannot write to the buffer topic " + topic + ": "
                    + Failures.describe(Objects.requireNonNullElse(e.getCause(), e)));
        }
    }

    private Sizes askSizes() {
        Brokers brokers = clients.brokers();
        brokers.createIfMissing(topic);
        int messageBytes = Math.min(LARGEST_MESSAGE_BYTES, brokers.maxMessageBytes(topic));
        // The rest is for the part's description, and for compression that makes things larger.
        int recordBytes = messageBytes
                - FRAMING_BYTES
                - pipeline.name().length()
                - descriptionBytes(messageBytes)
                - messageBytes / 16;
        Sizes asked = new Sizes(messageBytes, recordBytes, pipeline.withRecordLimit(recordBytes));
        sizes = asked;
        return asked;
    }

    private static int descriptionBytes(int messageBytes) {
        return Math.min(messageBytes / 4, 16 * 1024);
    }

    private void store(
            Message message, @Nullable IdempotencyKey key, NavigableMap<Long, String> headerLines, Sizes known)
            throws IOException {
        if (headerLines.size() == Tally.KEPT_HEADERS) {
            throw new RefusedException(
                    RefusedException.Kind.TOO_LARGE,
                    "The request changes its header line too often. Send each file on its own.");
        }
        String headerLine = headerLines.values().stream()
                .max(Comparator.comparingInt(String::length))
                .orElse(null);
        Message largestDescription = new Message(
                message.origin(),
                Payload.EMPTY,
                Message.Format.RECORDS,
                UTF_8,
                new Message.Part(0, 1, headerLine, false));
        if (BufferFormat.describe(largestDescription).length > descriptionBytes(known.messageBytes())) {
            throw new RefusedException(
                    RefusedException.Kind.TOO_LARGE,
                    "The request's headers and header line do not fit into the " + known.messageBytes()
                            + " bytes of a message of " + topic
                            + ". Shorten them, or raise the topic's max.message.bytes.");
        }
        // Equal keys go to the same producer, so that a retry waits for its first attempt.
        int slot = Math.floorMod(
                key == null ? nextProducer.getAndIncrement() : key.name().hashCode(), PRODUCERS);
        producers
                .get(slot)
                .run(
                        key,
                        () -> new KafkaProducer<>(clients.producerProperties(pipeline.name(), LARGEST_MESSAGE_BYTES)),
                        producer -> {
                            int partition = Math.floorMod(
                                    nextPartition.getAndIncrement(),
                                    producer.partitionsFor(topic).size());
                            known.fitting()
                                    .frame(
                                            message,
                                            new PartCutter(
                                                    known.recordBytes() + Integer.BYTES,
                                                    JsonMapper.shared()
                                                                    .writeValueAsBytes(message.origin()
                                                                            .headers())
                                                                    .length
                                                            + descriptionBytes(known.messageBytes())
                                                            - BufferFormat.describe(largestDescription).length,
                                                    headerLines,
                                                    part -> send(producer, partition, part)));
                        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the transaction's commit.
    private void send(Producer<byte[], byte[]> producer, int partition, Message part) throws IOException {
        producer.send(BufferFormat.encode(pipeline.name(), topic, partition, part));
    }

    @Override
    public void close() {
        producers.forEach(TransactionalProducer::settleAndClose);
    }
}
