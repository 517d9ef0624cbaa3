package io.logmill.source.kafka;

import static java.util.Objects.requireNonNull;

import io.logmill.concurrent.Deadline;
import io.logmill.config.PipelineDefinition;
import io.logmill.delivery.Failures;
import io.logmill.delivery.lanes.Destination;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.kafka.listener.ConsumerAwareRebalanceListener;

/** The partitions that the group has given this consumer. Everything that changes them runs on its thread. */
final class Assignment implements ConsumerAwareRebalanceListener {
    private static final Logger LOG = LoggerFactory.getLogger(Assignment.class);
    private static final Duration TO_DRAIN = Duration.ofSeconds(1);
    private static final Duration TO_COMMIT_OPEN_WORK = Duration.ofSeconds(15);
    private static final Duration TOPIC_CHECK_INTERVAL = Duration.ofSeconds(2);

    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(250);

    /** The pause between checks of all partitions grows with their number, so that the checks take a fixed share of the time. */
    private static final Duration BETWEEN_ROUNDS_PER_PARTITION = Duration.ofNanos(250_000);

    private static final Duration LONGEST_BETWEEN_ROUNDS = Duration.ofMillis(500);

    private final Destination destination;
    private final List<String> topics;
    private final Brokers brokers;
    private final PartitionOpener opener;

    private final GroupReader reader;
    private final Map<TopicPartition, AssignedPartition> assigned = new ConcurrentHashMap<>();
    private final BrokerAnswers answers = new BrokerAnswers();
    private Deadline nextRound = Deadline.after(Duration.ZERO);
    private volatile CompletableFuture<Void> nextCommit = new CompletableFuture<>();
    private Deadline nextTopicCheck = Deadline.after(Duration.ZERO);
    private volatile String memberId = "";
    private volatile @Nullable String failure;
    private volatile List<String> missingTopics = List.of();

    Assignment(Destination destination, PipelineDefinition.Kafka definition, Brokers brokers, GroupReader reader) {
        this.reader = reader;
        this.destination = destination;
        this.topics = definition.topics();
        this.opener = new PartitionOpener(
                destination, definition, brokers, new LatestStart(destination, definition, brokers));
        this.brokers = brokers;
    }

    /** Called after every poll, with or without records. */
    void polled(ConsumerRecords<byte[], byte[]> records, Consumer<?, ?> consumer) {
        boolean isRoundDue = reader.haveCursorsChanged() || nextRound.hasPassed();
        try {
            memberId = consumer.groupMetadata().memberId();
            boolean hasMoved = reader.take(records, isRoundDue, consumer);
            if ((hasMoved && answers.haveComeSinceLastAsked(consumer)) || nextTopicCheck.hasPassed()) {
                matchPartitionsToTopics(consumer);
                failure = null;
            }
            reader.handOn(consumer);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            reader.startOver();
            answers.forget();
            isRoundDue = true;
            fail(e);
        }
        if (reader.hasRoomChanged() || isRoundDue) {
            reader.steer(assigned.values(), consumer);
            commit(consumer, assigned.values());
            nextRound = Deadline.after(Collections.min(
                    List.of(BETWEEN_ROUNDS_PER_PARTITION.multipliedBy(assigned.size()), LONGEST_BETWEEN_ROUNDS)));
        }
    }

    void pollFailed(Exception cause, Consumer<?, ?> consumer) {
        try {
            if (cause instanceof OffsetOutOfRangeException outOfRange) {
                Map<TopicPartition, AssignedPartition> before = Map.copyOf(assigned);
                matchPartitionsToTopics(consumer);
                for (Map.Entry<TopicPartition, Long> first : consumer.beginningOffsets(
                                outOfRange.partitions(), Brokers.TIMEOUT)
                        .entrySet()) {
                    AssignedPartition partition = assigned.get(first.getKey());
                    if (partition != null && partition.equals(before.get(first.getKey()))) {
                        reader.outOfRange(partition, first.getValue());
                    }
                }
                reader.steer(assigned.values(), consumer);
                return;
            }
            fail(cause);
        } catch (IOException | KafkaException e) {
            fail(e);
        }
        LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
    }

    /** Checks each partition's topic id. A topic that was deleted and created again is a new stream, and only its id shows that. */
    private void matchPartitionsToTopics(Consumer<?, ?> consumer) throws IOException {
        nextTopicCheck = Deadline.after(TOPIC_CHECK_INTERVAL);
        Set<String> read = new HashSet<>(topics);
        consumer.assignment().forEach(partition -> read.add(partition.topic()));
        Map<String, TopicDescription> existing = brokers.describe(read);
        missingTopics =
                topics.stream().filter(topic -> !existing.containsKey(topic)).toList();
        Map<TopicPartition, Uuid> ids = new HashMap<>();
        for (TopicPartition partition : consumer.assignment()) {
            TopicDescription topic = existing.get(partition.topic());
            if (topic != null && partition.partition() < topic.partitions().size()) {
                ids.put(partition, topic.topicId());
            }
        }
        List<TopicPartition> gone = new ArrayList<>();
        List<TopicPartition> upgraded = new ArrayList<>();
        assigned.forEach((partition, known) -> {
            Uuid id = ids.get(partition);
            if (id == null || known.marker().isOfAnotherTopicThan(id)) {
                gone.add(partition);
            } else if (!known.marker().learning(id).equals(known.marker())) {
                upgraded.add(partition);
            }
        });
        if (!gone.isEmpty()) {
            LOG.warn(
                    "Pipeline {}: the topic of {} was deleted. A new topic of that name is read from its start, if Kafka gives topics ids.",
                    destination.pipeline().name(),
                    gone);
            for (TopicPartition partition : gone) {
                reader.handOnRest(requireNonNull(assigned.get(partition)));
            }
            holdStill(consumer, gone);
            finish(gone);
        }
        if (!upgraded.isEmpty()) {
            // These partitions stay the same streams. Opening them again tells the group and the sinks their topic's
            // id.
            holdStill(consumer, upgraded);
            commit(consumer, finish(upgraded));
        }
        ids.keySet().removeAll(assigned.keySet());
        try {
            opener.open(consumer, ids, partition -> {
                assigned.put(partition.id(), partition);
                reader.add(partition);
            });
        } catch (RebalanceInProgressException e) {
            LOG.debug("The partitions are opened after the rebalance", e);
        }
    }

    private void commit(Consumer<?, ?> consumer, Collection<AssignedPartition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        partitions.forEach(partition -> Optional.ofNullable(partition.offsetToCommit())
                .ifPresent(offset -> offsets.put(partition.id(), offset)));
        if (offsets.isEmpty()) {
            return;
        }
        try {
            long askedAt = System.nanoTime();
            consumer.commitSync(offsets, Brokers.TIMEOUT);
            partitions.forEach(partition -> Optional.ofNullable(offsets.get(partition.id()))
                    .ifPresent(offset -> partition.committed(offset.offset(), askedAt)));
            CompletableFuture<Void> awaited = nextCommit;
            nextCommit = new CompletableFuture<>();
            awaited.complete(null);
        } catch (WakeupException e) {
            // The container is stopping. Its wake-up interrupts only one call, so a second attempt can succeed.
            commit(consumer, partitions);
        } catch (RebalanceInProgressException e) {
            LOG.debug("Offsets are committed after the rebalance", e);
        } catch (KafkaException e) {
            fail(e);
        }
    }

    private void fail(Throwable cause) {
        String description = "Cannot read from Kafka: " + Failures.describe(cause);
        if (failure == null) {
            LOG.warn(
                    "Pipeline {}: {}",
                    destination.pipeline().name(),
                    description,
                    cause instanceof KafkaException ? null : cause);
        }
        failure = description;
    }

    @Override
    public void onPartitionsAssigned(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
        holdStill(consumer, partitions);
        nextTopicCheck = Deadline.after(Duration.ZERO);
    }

    /**
     * Pauses the partitions until the sinks have reported their positions. The seek only saves the consumer from looking up an
     * offset itself.
     */
    private static void holdStill(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
        consumer.pause(partitions);
        partitions.forEach(partition -> consumer.seek(partition, 0));
    }

    @Override
    public void onPartitionsRevokedBeforeCommit(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
        commit(consumer, finish(partitions));
    }

    @Override
    public void onPartitionsLost(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
        drop(takeOut(partitions));
    }

    /** Commits the partitions' open work to the sinks, and lets go of them. */
    private List<AssignedPartition> finish(Collection<TopicPartition> partitions) {
        List<AssignedPartition> finished = takeOut(partitions);
        finished.forEach(partition -> partition.cursors().stopAt(Math.max(0, partition.readEnd())));
        CompletableFuture<Void> ended = CompletableFuture.allOf(finished.stream()
                .map(partition -> partition.cursors().endedUnlessStalled())
                .toArray(CompletableFuture<?>[]::new));
        Deadline.after(TO_DRAIN).await(ended);
        drop(finished);
        Deadline.after(TO_COMMIT_OPEN_WORK).await(ended);
        return finished;
    }

    private List<AssignedPartition> takeOut(Collection<TopicPartition> partitions) {
        List<AssignedPartition> taken = partitions.stream()
                .flatMap(id -> Stream.ofNullable(assigned.remove(id)))
                .toList();
        taken.forEach(reader::stopReading);
        return taken;
    }

    /** Gives up the partitions. The sinks commit what they have, unless the partitions' next owner has fenced them by then. */
    private void drop(List<AssignedPartition> partitions) {
        for (AssignedPartition partition : partitions) {
            partition.cursors().stopAt(0);
            reader.remove(partition);
        }
    }

    /** Called once the consumer has stopped. */
    void close() {
        opener.clearTrouble();
        drop(takeOut(List.copyOf(assigned.keySet())));
        reader.close();
    }

    /** Completes when the group next takes offsets from this member. */
    Future<Void> nextCommit() {
        return nextCommit;
    }

    @Nullable
    AssignedPartition find(TopicPartition partition) {
        return assigned.get(partition);
    }

    String memberId() {
        return memberId;
    }

    @Nullable
    String problem() {
        if (failure != null) {
            return failure;
        }
        return Stream.concat(
                        assigned.values().stream().flatMap(partition -> Stream.ofNullable(partition.problem())),
                        reader.problems())
                .findFirst()
                .orElse(missingTopics.isEmpty() ? null : "Kafka has no topic " + String.join(", ", missingTopics));
    }
}
