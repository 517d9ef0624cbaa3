package io.logmill.source.kafka;

import static java.util.Objects.requireNonNull;

import io.logmill.concurrent.Deadline;
import io.logmill.config.PipelineDefinition;
import io.logmill.delivery.Failures;
import io.logmill.delivery.lanes.Destination;
import io.logmill.delivery.lanes.Lane;
import io.logmill.intake.RefusedException;
import io.logmill.source.StreamSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.event.ListenerContainerIdleEvent;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.CommonErrorHandler;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.kafka.support.Acknowledgment;

/** One pipeline's member of its consumer group. */
final class KafkaSource implements StreamSource {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaSource.class);
    private static final long POLL_MILLIS = 50;

    /** How soon a new topic is found. Kafka's client would take five minutes. */
    private static final int FIND_TOPICS_MILLIS = 5_000;

    private final Destination destination;
    private final PipelineDefinition.Kafka definition;
    private final Brokers brokers;
    private final Assignment assignment;
    private final KafkaMessageListenerContainer<byte[], byte[]> container;

    KafkaSource(Destination destination, PipelineDefinition.Kafka definition, KafkaClients clients, int consumers) {
        this.destination = destination;
        this.definition = definition;
        this.brokers = clients.brokers();
        String pipeline = destination.pipeline().name();
        int partitions = countPartitions();
        Function<Lane, CatchUpReader> catchUps = lane -> new CatchUpReader(
                destination,
                definition,
                lane,
                () -> new KafkaConsumer<>(KafkaClients.sized(
                        clients.grouplessProperties(pipeline, "catch-up-" + lane.name()), consumers, partitions)),
                brokers);
        this.assignment =
                new Assignment(destination, definition, brokers, new GroupReader(destination, definition, catchUps));
        boolean isFormerBuffer =
                !definition.equals(destination.pipeline().definition().kafka());
        Map<String, Object> consumer = isFormerBuffer
                ? clients.extraConsumerProperties(pipeline, String.valueOf(definition.bufferTopic()))
                : clients.consumerProperties(pipeline);
        if (definition.topicPattern() != null) {
            consumer.putIfAbsent(ConsumerConfig.METADATA_MAX_AGE_CONFIG, FIND_TOPICS_MILLIS);
        }
        this.container = new KafkaMessageListenerContainer<>(
                new DefaultKafkaConsumerFactory<byte[], byte[]>(KafkaClients.sized(consumer, consumers, partitions)),
                containerProperties());
        container.setBeanName("kafka-" + pipeline);
        // Partitions are resumed and offsets committed between polls, so an empty poll must call back too.
        container.setApplicationEventPublisher(event -> {
            if (event instanceof ListenerContainerIdleEvent idle) {
                assignment.polled(ConsumerRecords.empty(), idle.getConsumer());
            }
        });
        container.setCommonErrorHandler(new CommonErrorHandler() {
            @Override
            public void handleOtherException(
                    Exception cause, Consumer<?, ?> consumer, MessageListenerContainer owner, boolean batch) {
                assignment.pollFailed(cause, consumer);
            }
        });
        try {
            container.start();
        } catch (RuntimeException e) {
            assignment.close();
            throw e;
        }
    }

    /** Counts the topics' partitions. The count only tunes the consumer, so 0 is good enough while Kafka is down. */
    private int countPartitions() {
        try {
            Map<String, TopicDescription> topics = brokers.describe(definition);
            if (definition.topicPattern() != null && definition.topics().containsAll(topics.keySet())) {
                LOG.warn(
                        "Pipeline {}: no topic's whole name fits the topic-pattern {} yet",
                        destination.pipeline().name(),
                        definition.topicPattern());
            }
            return topics.values().stream()
                    .mapToInt(topic -> topic.partitions().size())
                    .sum();
        } catch (KafkaException e) {
            return 0;
        }
    }

    private ContainerProperties containerProperties() {
        ContainerProperties properties = definition.topicPattern() == null
                ? new ContainerProperties(definition.topics().toArray(String[]::new))
                : new ContainerProperties(Pattern.compile(Stream.concat(
                                definition.topics().stream().map(Pattern::quote), Stream.of(definition.topicPattern()))
                        .collect(Collectors.joining("|"))));
        properties.setGroupId(definition.group());
        // Nothing is ever acknowledged through the container: Assignment commits what the sinks hold.
        properties.setAckMode(ContainerProperties.AckMode.MANUAL);
        properties.setAssignmentCommitOption(ContainerProperties.AssignmentCommitOption.NEVER);
        properties.setConsumerRebalanceListener(assignment);
        properties.setPollTimeout(POLL_MILLIS);
        properties.setPollTimeoutWhilePaused(Duration.ofMillis(POLL_MILLIS));
        properties.setIdleEventInterval(1L);
        properties.setIdleBeforeDataMultiplier(1);
        properties.setAuthExceptionRetryInterval(Duration.ofSeconds(5));
        properties.setShutdownTimeout(25_000);
        properties.setMicrometerEnabled(false);
        properties.setMessageListener(new BatchMessageListener<byte[], byte[]>() {
            @Override
            public boolean wantsPollResult() {
                return true;
            }

            @Override
            public void onMessage(
                    ConsumerRecords<byte[], byte[]> records,
                    @Nullable Acknowledgment ack,
                    Consumer<byte[], byte[]> consumer) {
                assignment.polled(records, consumer);
            }

            @Override
            public void onMessage(List<ConsumerRecord<byte[], byte[]>> records) {
                throw new UnsupportedOperationException("The container was asked for whole poll results");
            }
        });
        return properties;
    }

    @Override
    public Flush requestFlush() throws RefusedException {
        try {
            Map<String, TopicDescription> topics = brokers.describe(definition);
            Map<TopicPartition, Long> open = brokers.endOffsets(topics.values());
            removeCommitted(open, topics);
            return deadline -> awaitCommits(open, topics, deadline);
        } catch (KafkaException e) {
            throw RefusedException.unavailable("Cannot ask Kafka where its partitions end: " + Failures.describe(e));
        }
    }

    private void awaitCommits(Map<TopicPartition, Long> open, Map<String, TopicDescription> topics, Deadline deadline)
            throws RefusedException {
        try {
            while (!deadline.hasPassed() && isRunning()) {
                Future<Void> nextCommit = assignment.nextCommit();
                removeCommitted(open, topics);
                if (!assignment.memberId().isEmpty()
                        && open.keySet().stream().anyMatch(id -> assignment.find(id) == null)) {
                    open.keySet().removeAll(brokers.ownedByOthers(definition.group(), assignment.memberId()));
                }
                if (open.isEmpty()) {
                    return;
                }
                Deadline.after(Duration.ofMillis(250)).await(nextCommit);
            }
        } catch (KafkaException e) {
            throw RefusedException.unavailable("Cannot ask Kafka who has its partitions: " + Failures.describe(e));
        }
        throw RefusedException.unavailable(open.size() + " Kafka partitions were not stored in time. "
                + Objects.requireNonNullElseGet(problem(), destination::describeDelay));
    }

    private void removeCommitted(Map<TopicPartition, Long> open, Map<String, TopicDescription> topics) {
        open.entrySet().removeIf(end -> isCommitted(end.getKey(), end.getValue(), topics));
    }

    private boolean isCommitted(TopicPartition id, long end, Map<String, TopicDescription> topics) {
        AssignedPartition partition = assignment.find(id);
        if (partition == null
                || partition
                        .marker()
                        .isOfAnotherTopicThan(
                                requireNonNull(topics.get(id.topic())).topicId())) {
            return end == 0;
        }
        // The commit is requested again each time, because a rebalance may have replaced the cursors.
        partition.requestCommit(end);
        return partition.hasCommitted(end);
    }

    @Override
    public @Nullable String problem() {
        return container.isRunning() ? assignment.problem() : "The Kafka consumer has stopped; the log says why";
    }

    @Override
    public boolean isRunning() {
        return container.isRunning();
    }

    @Override
    public void stop() {
        container.stop();
        assignment.close();
    }
}
