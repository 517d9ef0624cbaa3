package io.logmill.source.kafka.buffer;

import static java.util.Objects.requireNonNull;

import io.logmill.concurrent.Deadline;
import io.logmill.source.StreamSource;
import io.logmill.source.kafka.Brokers;
import io.logmill.source.kafka.KafkaClients;
import io.logmill.source.kafka.streams.TopicMarker;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** Finds the topics in which requests of a pipeline wait for its consumer group. */
public record BufferBacklog(KafkaClients clients, String pipeline, String group) {
    /** See {@link StreamSource.Factory#findBacklog}. */
    public StreamSource.Backlog find(Set<String> buffers, Collection<String> ignored) {
        Brokers brokers = clients.brokers();
        // Members are checked before offsets, so that a member cannot add a request and leave between the two checks.
        boolean hasMembers = brokers.hasMembers(group);
        Map<TopicPartition, OffsetAndMetadata> committed = brokers.committed(group);
        Set<String> topics = new HashSet<>(buffers);
        committed.keySet().forEach(partition -> topics.add(partition.topic()));
        topics.removeAll(ignored);
        Map<String, TopicDescription> existing = brokers.describe(topics);
        // An open transaction counts, since it may yet be committed.
        Map<TopicPartition, Long> ends =
                brokers.offsets(existing.values(), OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
        Map<TopicPartition, Long> firsts =
                brokers.offsets(existing.values(), OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
        Set<String> waiting = new HashSet<>();
        existing.forEach((name, topic) -> {
            Map<TopicPartition, Long> unread = new HashMap<>();
            topic.partitions().forEach(info -> {
                TopicPartition partition = new TopicPartition(name, info.partition());
                long end = requireNonNull(ends.get(partition));
                OffsetAndMetadata offset = committed.get(partition);
                long next = Math.max(
                        firsts.getOrDefault(partition, 0L),
                        offset != null && isTrusted(offset, topic) ? offset.offset() : 0);
                if (next < end) {
                    unread.put(partition, next);
                }
            });
            if (!unread.isEmpty() && (buffers.contains(name) || goesOnWithARequest(unread, ends))) {
                waiting.add(name);
            }
        });
        Set<String> missing = new HashSet<>(buffers);
        missing.removeAll(existing.keySet());
        return new StreamSource.Backlog(waiting, missing, hasMembers);
    }

    private static boolean isTrusted(OffsetAndMetadata offset, TopicDescription topic) {
        TopicMarker marker = TopicMarker.of(offset);
        return marker == null || !(marker.isUnnamed() || marker.isOfAnotherTopicThan(topic.topicId()));
    }

    /**
     * Whether a topic's unread messages begin with a buffered request. The group also remembers ordinary topics that the pipeline
     * has dropped, and only their messages tell those from buffers.
     */
    private boolean goesOnWithARequest(Map<TopicPartition, Long> unread, Map<TopicPartition, Long> ends) {
        Map<String, Object> properties = clients.grouplessProperties(pipeline, "backlog");
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_uncommitted");
        properties.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 1024);
        try (Consumer<byte[], byte[]> consumer = new KafkaConsumer<>(properties)) {
            consumer.assign(unread.keySet());
            unread.forEach(consumer::seek);
            Set<TopicPartition> open = new HashSet<>(unread.keySet());
            Deadline deadline = Deadline.after(Brokers.TIMEOUT);
            while (!open.isEmpty()) {
                if (deadline.hasPassed()) {
                    throw new TimeoutException("No message of " + open + " arrived in time");
                }
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    if (BufferFormat.isRequestOf(pipeline, record)) {
                        return true;
                    }
                    TopicPartition partition = new TopicPartition(record.topic(), record.partition());
                    open.remove(partition);
                    consumer.pause(List.of(partition));
                }
                open.removeIf(
                        partition -> consumer.position(partition, Brokers.TIMEOUT) >= ends.getOrDefault(partition, 0L));
            }
            return false;
        } catch (TopicAuthorizationException e) {
            // The right to read a dropped topic may well have been withdrawn.
            return false;
        }
    }
}
