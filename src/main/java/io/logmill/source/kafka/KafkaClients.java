package io.logmill.source.kafka;

import io.logmill.config.PipelineDefinition;
import io.logmill.delivery.Closing;
import io.logmill.delivery.Failures;
import io.logmill.delivery.lanes.Destination;
import io.logmill.intake.IdempotencyKeys;
import io.logmill.intake.RequestBuffer;
import io.logmill.source.StreamSource;
import io.logmill.source.kafka.buffer.BufferBacklog;
import io.logmill.source.kafka.buffer.KafkaBuffer;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Makes Kafka's clients from the user's settings, and overrides the settings that delivery depends on. */
public final class KafkaClients implements StreamSource.Factory, AutoCloseable {
    private final Map<String, Object> consumer;
    private final Map<String, Object> producer;
    private final Map<String, Object> admin;
    private @Nullable Brokers brokers;

    public KafkaClients(
            Map<String, Object> consumerProperties,
            Map<String, Object> producerProperties,
            Map<String, Object> adminProperties) {
        this.producer = Map.copyOf(producerProperties);
        this.consumer = Map.copyOf(consumerProperties);
        this.admin = Map.copyOf(adminProperties);
    }

    @Override
    public StreamSource start(Destination destination, PipelineDefinition.Kafka definition, int consumers) {
        return new KafkaSource(destination, definition, this, consumers);
    }

    /** Returns the admin client that all pipelines share. Creating it fails while none of the brokers' names resolves. */
    public synchronized Brokers brokers() {
        if (brokers == null) {
            brokers = new Brokers(adminProperties());
        }
        return brokers;
    }

    @Override
    public synchronized void close() {
        Closing.quietly(brokers);
    }

    @Override
    public RequestBuffer openBuffer(Destination destination, String topic, IdempotencyKeys keys) {
        return new KafkaBuffer(destination.pipeline(), topic, keys, this);
    }

    /**
     * Whether the user has set a broker address. Spring Boot's default does not count, since nobody may have meant Logmill to
     * connect there.
     */
    @Override
    public boolean hasAddress() {
        Object servers = adminProperties().get(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG);
        return servers != null && !servers.equals(List.of("localhost:9092"));
    }

    @Override
    public StreamSource.Backlog findBacklog(
            String pipeline, String group, Set<String> buffers, Collection<String> ignored) throws IOException {
        try {
            return new BufferBacklog(this, pipeline, group).find(buffers, ignored);
        } catch (KafkaException e) {
            throw new IOException(Failures.describe(e), e);
        }
    }

    public Map<String, Object> producerProperties(String pipeline, int maxMessageBytes) {
        Map<String, Object> properties = new HashMap<>(producer);
        String id = "logmill." + pipeline + "." + UUID.randomUUID();
        properties.putIfAbsent(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        // A killed instance's open transaction holds up its partition's readers for this long.
        properties.putIfAbsent(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 20_000);
        properties.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, id);
        properties.put(ProducerConfig.CLIENT_ID_CONFIG, id);
        properties.put(ProducerConfig.ACKS_CONFIG, "all");
        properties.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        properties.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 10_000);
        properties.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, maxMessageBytes);
        properties.put(ProducerConfig.BUFFER_MEMORY_CONFIG, (long) maxMessageBytes);
        // Batching is off, because the topic's size limit applies to a whole batch and each part is sized to fill it.
        properties.put(ProducerConfig.BATCH_SIZE_CONFIG, 0);
        properties.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        properties.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
        properties.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
        return properties;
    }

    /**
     * Returns the admin client's settings. They include the consumer's connection settings, because many users set only
     * spring.kafka.consumer.*.
     */
    Map<String, Object> adminProperties() {
        Map<String, Object> properties = new HashMap<>(admin);
        consumer.forEach((name, value) -> {
            if (name.matches("bootstrap\\.servers|security\\..*|ssl\\..*|sasl\\..*|.*\\.SslBundle")) {
                properties.put(name, value);
            }
        });
        return properties;
    }

    /**
     * Returns the settings for an additional consumer, which must not take the client id or static membership of the pipeline's
     * own consumer.
     */
    Map<String, Object> extraConsumerProperties(String pipeline, String purpose) {
        Map<String, Object> properties = consumerProperties(pipeline);
        properties.merge(ConsumerConfig.CLIENT_ID_CONFIG, purpose, (own, ours) -> own + "-" + ours);
        properties.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
        return properties;
    }

    /** Returns the settings for a consumer outside any group, which is assigned its partitions and commits nothing. */
    public Map<String, Object> grouplessProperties(String pipeline, String purpose) {
        Map<String, Object> properties = extraConsumerProperties(pipeline, purpose);
        properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
        return properties;
    }

    /**
     * Sets the sizes of fetches and polls. Large fetches need few calls to the broker, but all consumers together may use only
     * part of the heap. Small polls stay in the processor's cache, but Kafka's client looks at every partition in each poll.
     */
    static Map<String, Object> sized(Map<String, Object> properties, int consumers, int partitions) {
        long share = Runtime.getRuntime().maxMemory() / 32 / Math.max(1, consumers);
        int fetchBytes = (int) Math.max(128 << 10, Math.min(8 << 20, share));
        properties.putIfAbsent(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, fetchBytes);
        properties.putIfAbsent(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, fetchBytes / 2);
        properties.putIfAbsent(
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG, Math.min(fetchBytes / 512, Math.max(1_000, 8 * partitions)));
        return properties;
    }

    Map<String, Object> consumerProperties(String pipeline) {
        Map<String, Object> properties = new HashMap<>(consumer);

        properties.putIfAbsent(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        if (!"consumer".equalsIgnoreCase(String.valueOf(properties.get(ConsumerConfig.GROUP_PROTOCOL_CONFIG)))) {
            // A killed instance keeps its partitions for this long; Kafka's default is 45 s.
            properties.putIfAbsent(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
        }
        properties.merge(ConsumerConfig.CLIENT_ID_CONFIG, "logmill-" + pipeline, (own, ours) -> own + "-" + pipeline);
        properties.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        properties.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        // Every position is sought explicitly. A silent reset would hide what retention has deleted.
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        return properties;
    }
}
