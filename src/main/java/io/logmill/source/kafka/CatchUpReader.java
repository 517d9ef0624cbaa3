package io.logmill.source.kafka;

import static java.util.Objects.requireNonNull;

import io.logmill.concurrent.Deadline;
import io.logmill.config.PipelineDefinition;
import io.logmill.delivery.Closing;
import io.logmill.delivery.Failures;
import io.logmill.delivery.lanes.Destination;
import io.logmill.delivery.lanes.Lane;
import io.logmill.delivery.lanes.MessageBatch;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads what one sink has missed, with a consumer outside the group, so that the other sinks need not wait for it. It never reads
 * past what the group's consumer has passed on, because only those messages have been counted and checked against the pipeline's
 * policy.
 */
final class CatchUpReader {
    private static final Logger LOG = LoggerFactory.getLogger(CatchUpReader.class);

    /** The poll is short, because the lane's other feeds wait meanwhile. */
    private static final Duration POLL = Duration.ofMillis(10);

    private static final Duration SLOW_AFTER = Duration.ofSeconds(1);
    private static final Duration SLOW_PAUSE = Duration.ofMillis(100);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private final Lane lane;
    private final Supplier<Consumer<byte[], byte[]>> consumers;
    private final Brokers brokers;
    private final PollCutter cutter;
    private final boolean mixesPartitions;
    private final Deque<MessageBatch.Stretch> ready = new ArrayDeque<>();
    private final Map<TopicPartition, AssignedPartition> assigned = new HashMap<>();
    private @Nullable Consumer<byte[], byte[]> consumer;
    private BrokerAnswers answers = new BrokerAnswers();
    private Deadline nextPoll = Deadline.after(Duration.ZERO);
    private Deadline hurryUntil = Deadline.after(Duration.ZERO);
    private volatile @Nullable String problem;

    CatchUpReader(
            Destination destination,
            PipelineDefinition.Kafka kafka,
            Lane lane,
            Supplier<Consumer<byte[], byte[]>> consumers,
            Brokers brokers) {
        this.lane = lane;
        this.consumers = consumers;
        this.brokers = brokers;
        this.cutter = new PollCutter(destination, kafka, AssignedPartition::readEnd);
        this.mixesPartitions = PollParser.mayMixPartitions(destination.pipeline());
    }

    /** What comes next in the partitions. If nothing has arrived it returns null, and wakes the lane later. */
    @Nullable
    MessageBatch read(Set<AssignedPartition> partitions) {
        if (ready.isEmpty() && nextPoll.hasPassed()) {
            try {
                poll(partitions).forEach(cut -> ready.add(cut.stretch()));
                problem = null;
                nextPoll = Deadline.after(hurryUntil.hasPassed() ? SLOW_PAUSE : Duration.ZERO);
            } catch (KafkaException e) {
                // This is a failure of Kafka and not of the sink, so the lane keeps its uncommitted work.
                LOG.debug("Sink {} cannot catch up", lane.name(), e);
                close();
                problem = "Sink " + lane.name() + " cannot read what it has missed from Kafka: " + Failures.describe(e);
                nextPoll = Deadline.after(PAUSE_AFTER_FAILURE);
            }
        }
        if (ready.isEmpty()) {
            lane.wakeBy(nextPoll);
            return null;
        }
        List<MessageBatch.Stretch> stretches = new ArrayList<>();
        do {
            stretches.add(ready.remove());
        } while (mixesPartitions && !ready.isEmpty());
        return MessageBatch.unparsed(stretches);
    }

    private List<PollCutter.Cut> poll(Set<AssignedPartition> partitions) {
        Consumer<byte[], byte[]> own = aimedAt(partitions);
        try {
            boolean hasMoved = cutter.add(own.poll(POLL)) || cutter.addPositions(own);
            if (hasMoved) {
                hurryUntil = Deadline.after(SLOW_AFTER);
                if (answers.haveComeSinceLastAsked(own)) {
                    requireSameTopics();
                }
            }
            return cutter.cut(own);
        } catch (OffsetOutOfRangeException e) {
            Map<TopicPartition, Long> firsts = own.beginningOffsets(e.partitions(), Brokers.TIMEOUT);
            requireSameTopics();
            List<PollCutter.Cut> cuts = new ArrayList<>();
            firsts.forEach((id, first) -> cuts.addAll(skipDeleted(requireNonNull(assigned.get(id)), first, e)));
            return cuts;
        }
    }

    private Consumer<byte[], byte[]> aimedAt(Set<AssignedPartition> partitions) {
        if (consumer == null) {
            consumer = consumers.get();
            answers = new BrokerAnswers();
            hurryUntil = Deadline.after(SLOW_AFTER);
        }
        if (assigned.size() != partitions.size() || !partitions.containsAll(assigned.values())) {
            assigned.values().stream().filter(old -> !partitions.contains(old)).forEach(old -> cutter.forget(old.id()));
            assigned.clear();
            partitions.forEach(partition -> assigned.put(partition.id(), partition));
            consumer.assign(assigned.keySet());
        }
        for (AssignedPartition partition : assigned.values()) {
            long position = partition.cursors().in(lane).position();
            if (!cutter.goesOnAt(partition, position)) {
                cutter.seek(partition, position, consumer);
            }
        }
        consumer.resume(
                consumer.paused().stream().filter(id -> !cutter.isParked(id)).toList());
        return consumer;
    }

    private List<PollCutter.Cut> skipDeleted(AssignedPartition partition, long first, OffsetOutOfRangeException cause) {
        List<PollCutter.Cut> rest = cutter.cutRest(partition.id());
        if (!rest.isEmpty()) {
            return rest;
        }
        long from = partition.cursors().in(lane).position();
        long to = Math.min(first, partition.readEnd());
        if (to <= from) {
            throw cause;
        }
        partition.reportLost(from, to);
        return List.of(new PollCutter.Cut(partition, new MessageBatch.Stretch(partition.name(), from, to, List.of())));
    }

    /** Checks the topics' ids. A topic that was deleted and created again is a new stream, and only its id shows that. */
    private void requireSameTopics() {
        Map<String, TopicDescription> topics = brokers.describe(
                assigned.keySet().stream().map(TopicPartition::topic).collect(Collectors.toSet()));
        for (AssignedPartition partition : assigned.values()) {
            TopicDescription topic = topics.get(partition.id().topic());
            if (topic == null || partition.marker().isOfAnotherTopicThan(topic.topicId())) {
                throw new KafkaException("The topic " + partition.id().topic() + " was deleted");
            }
        }
    }

    @Nullable
    String problem() {
        return problem;
    }

    /** Closes the consumer. The reader can be used again afterwards. */
    void close() {
        Consumer<byte[], byte[]> own = consumer;
        problem = null;
        if (own != null) {
            consumer = null;
            ready.clear();
            assigned.clear();
            cutter.clear();
            Closing.quietly(() -> own.close(CloseOptions.timeout(Duration.ZERO)));
        }
    }
}
