package io.logmill.source.kafka;

import static java.util.Objects.requireNonNull;

import io.logmill.config.PipelineDefinition;
import io.logmill.delivery.lanes.Destination;
import io.logmill.delivery.lanes.Lane;
import io.logmill.source.kafka.streams.StoredStream;
import io.logmill.source.kafka.streams.StreamChoice;
import io.logmill.source.kafka.streams.TopicMarker;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the stream and the start of newly assigned partitions, and starts their cursors. */
record PartitionOpener(
        Destination destination, PipelineDefinition.Kafka definition, Brokers brokers, LatestStart latest) {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionOpener.class);

    /** Opens the partitions. If only the sinks know a partition's stream and none of them answers, that partition is left out for now. */
    void open(
            Consumer<?, ?> consumer,
            Map<TopicPartition, Uuid> ids,
            java.util.function.Consumer<AssignedPartition> beforeStart)
            throws IOException {
        if (ids.isEmpty()) {
            clearTrouble();
            return;
        }
        try {
            latest.apply(consumer);
        } catch (StoredStream.NoAnswerException e) {
            showTrouble(e, 0);
            return;
        }
        Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(ids.keySet(), Brokers.TIMEOUT);
        Map<TopicPartition, Long> ends = consumer.endOffsets(ids.keySet(), Brokers.TIMEOUT);
        Map<TopicPartition, Long> firsts = consumer.beginningOffsets(ids.keySet(), Brokers.TIMEOUT);
        Map<TopicPartition, StreamChoice.Start> chosen = new HashMap<>();
        Map<TopicPartition, Uuid> unsettled = new HashMap<>();
        ids.forEach((partition, id) -> Optional.ofNullable(StreamChoice.fromGroup(committed.get(partition), id))
                .ifPresentOrElse(start -> chosen.put(partition, start), () -> unsettled.put(partition, id)));
        try {
            chosen.putAll(unsettled.isEmpty() ? Map.of() : askSinks(unsettled));
            clearTrouble();
        } catch (StoredStream.NoAnswerException e) {
            long waiting = 0;
            for (TopicPartition partition : unsettled.keySet()) {
                OffsetAndMetadata offset = committed.get(partition);
                long next = Math.max(firsts.getOrDefault(partition, 0L), offset == null ? 0 : offset.offset());
                waiting += Math.max(0, ends.getOrDefault(partition, 0L) - next);
            }
            showTrouble(e, waiting);
        }
        tellGroup(consumer, ids.keySet(), chosen, committed);

        chosen.forEach((partition, start) -> {
            long first = start.floor() > 0 ? start.floor() : firsts.getOrDefault(partition, 0L);
            long end = ends.getOrDefault(partition, 0L);
            if (start.marker().leftUnnamed() && unsettled.containsKey(partition) && first < end) {
                LOG.warn(
                        "Pipeline {}: an earlier release kept one position for all topics without ids, and may have "
                                + "skipped messages of {}. It is read again from offset {}, so rows that were "
                                + "stored from there on are stored a second time.",
                        destination.pipeline().name(),
                        partition,
                        first);
            }
            AssignedPartition opened =
                    new AssignedPartition(destination, partition, start.marker(), start.floor(), end);
            beforeStart.accept(opened);
            opened.start(first);
        });
    }

    private void showTrouble(StoredStream.NoAnswerException silence, long waiting) {
        for (Lane lane : destination.lanes()) {
            lane.sink().metrics().retried();
            lane.show(definition, new Lane.Unreached(requireNonNull(silence.failureOfSink.get(lane.name())), waiting));
        }
    }

    /** Clears the lanes' reports of sinks that did not answer. */
    void clearTrouble() {
        destination.lanes().forEach(lane -> lane.show(definition, null));
    }

    /**
     * Commits each partition's choice of stream to the group before any sink learns of it, so that the choice survives a crash. A
     * partition without a stream is committed too, so that a buffer topic can be found after the pipeline has dropped it.
     */
    private static void tellGroup(
            Consumer<?, ?> consumer,
            Set<TopicPartition> partitions,
            Map<TopicPartition, StreamChoice.Start> chosen,
            Map<TopicPartition, OffsetAndMetadata> committed) {
        Map<TopicPartition, OffsetAndMetadata> news = new HashMap<>();
        for (TopicPartition partition : partitions) {
            StreamChoice.Start start = chosen.get(partition);
            OffsetAndMetadata offset = committed.get(partition);
            if (start != null && !start.marker().equals(TopicMarker.of(offset))) {
                news.put(partition, start.marker().at(start.floor()));
            } else if (offset == null) {
                news.put(partition, new OffsetAndMetadata(0));
            }
        }
        if (!news.isEmpty()) {
            consumer.commitSync(news, Brokers.TIMEOUT);
        }
    }

    private Map<TopicPartition, StreamChoice.Start> askSinks(Map<TopicPartition, Uuid> ids) throws IOException {
        Set<String> streams = new HashSet<>();
        ids.forEach((partition, id) -> streams.addAll(StreamChoice.candidates(partition, id)));
        Map<String, StoredStream> stored = StoredStream.find(destination, streams);
        // A former buffer is read under a definition of its own.
        Set<String> topics = new HashSet<>(definition.topics());
        ids.keySet().forEach(partition -> topics.add(partition.topic()));
        Optional.ofNullable(destination.pipeline().definition().kafka()).ifPresent(own -> topics.addAll(own.topics()));
        Map<String, Map<TopicPartition, Long>> endsOfTopic = new HashMap<>();
        StreamChoice choice = new StreamChoice(
                topics,
                brokers.committed(definition.group()),
                stored,
                partition -> endsOfTopic
                        .computeIfAbsent(
                                partition.topic(),
                                topic -> brokers.endOffsets(
                                        brokers.describe(List.of(topic)).values()))
                        .getOrDefault(partition, 0L));
        Map<TopicPartition, StreamChoice.Start> chosen = new HashMap<>();
        ids.forEach((partition, id) -> chosen.put(partition, choice.fromSinks(partition, id)));
        return chosen;
    }
}
