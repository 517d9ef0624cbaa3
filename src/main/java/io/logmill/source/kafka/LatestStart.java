package io.logmill.source.kafka;

import io.logmill.config.PipelineDefinition;
import io.logmill.delivery.lanes.Destination;
import io.logmill.source.kafka.streams.StoredStream;
import io.logmill.source.kafka.streams.StreamChoice;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out {@code start: latest}: a group without offsets begins where the topics ended when the pipeline started. Topics and
 * partitions that appear later are read from their beginning, like any other.
 */
final class LatestStart {
    private static final Logger LOG = LoggerFactory.getLogger(LatestStart.class);

    private final Destination destination;
    private final PipelineDefinition.Kafka definition;
    private final Brokers brokers;
    private final Set<String> streams = new HashSet<>();
    private @Nullable Map<TopicPartition, Long> ends;
    private boolean isSettled;

    LatestStart(Destination destination, PipelineDefinition.Kafka definition, Brokers brokers) {
        this.destination = destination;
        this.definition = definition;
        this.brokers = brokers;
        this.isSettled = definition.start() != PipelineDefinition.Start.LATEST;
        try {
            // Joining the group takes seconds, and what is sent meanwhile must not be skipped.
            ends = isSettled ? null : askEnds();
        } catch (KafkaException e) {
            LOG.debug("The topics' ends are asked for again when partitions are assigned", e);
        }
    }

    private Map<TopicPartition, Long> askEnds() {
        // What waits in the buffer was acknowledged, and is never skipped.
        List<TopicDescription> topics = brokers.describe(definition).values().stream()
                .filter(topic -> !topic.name().equals(definition.bufferTopic()))
                .toList();
        for (TopicDescription topic : topics) {
            topic.partitions()
                    .forEach(partition -> streams.addAll(StreamChoice.candidates(
                            new TopicPartition(topic.name(), partition.partition()), topic.topicId())));
        }
        return brokers.endOffsets(topics);
    }

    /**
     * Commits the start offsets before partitions are opened. It covers the partitions of all members, because the other members
     * may then find that the group has offsets and skip this step.
     */
    void apply(Consumer<?, ?> consumer) throws IOException {
        if (isSettled) {
            return;
        }
        ends = ends == null ? askEnds() : ends;
        boolean hasOffsets = brokers.committed(definition.group()).keySet().stream()
                .anyMatch(partition -> !partition.topic().equals(definition.bufferTopic()));
        if (!ends.isEmpty() && !hasOffsets && !sinksHavePositions()) {
            Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
            ends.forEach((partition, end) -> offsets.put(partition, new OffsetAndMetadata(end)));
            consumer.commitSync(offsets, Brokers.TIMEOUT);
        }
        isSettled = true;
    }

    /**
     * Whether the sinks have positions, from which reading then continues. They can have them although the group has no offsets,
     * because Kafka forgets an idle group and a pipeline may change its group.
     */
    private boolean sinksHavePositions() throws IOException {
        Map<String, StoredStream> stored = StoredStream.find(destination, streams);
        return streams.stream().map(stored::get).anyMatch(stream -> stream != null && stream.exists());
    }
}
