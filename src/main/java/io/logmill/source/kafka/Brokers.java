package io.logmill.source.kafka;

import static java.util.Objects.requireNonNull;

import io.logmill.config.PipelineDefinition;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the Kafka cluster for facts that a consumer does not provide. Every failure is a {@link KafkaException}. */
public final class Brokers implements AutoCloseable {
    public static final Duration TIMEOUT = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(Brokers.class);
    private static final int TIMEOUT_MILLIS = (int) TIMEOUT.toMillis();

    private final Admin admin;

    Brokers(Map<String, Object> adminProperties) {
        this.admin = Admin.create(adminProperties);
    }

    /** Describes those of the topics that exist. */
    public Map<String, TopicDescription> describe(Collection<String> topics) {
        Map<String, TopicDescription> found = new HashMap<>();
        admin.describeTopics(topics, new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
                .topicNameValues()
                .forEach((topic, answer) -> {
                    try {
                        found.put(topic, get(answer));
                    } catch (UnknownTopicOrPartitionException e) {
                        LOG.debug("Kafka has no topic {}", topic, e);
                    }
                });
        return found;
    }

    /** The existing topics that a pipeline reads, by name or by its pattern. */
    Map<String, TopicDescription> describe(PipelineDefinition.Kafka kafka) {
        return describe(
                kafka.topicPattern() == null
                        ? kafka.topics()
                        : get(admin.listTopics(new ListTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
                                        .names())
                                .stream()
                                .filter(kafka::reads)
                                .toList());
    }

    /** Creates the topic with the brokers' defaults, unless it exists. */
    public void createIfMissing(String topic) {
        try {
            if (describe(List.of(topic)).isEmpty()) {
                NewTopic defaults = new NewTopic(topic, Optional.empty(), Optional.empty());
                get(admin.createTopics(List.of(defaults), new CreateTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
                        .all());
            }
        } catch (TopicExistsException e) {
            LOG.debug("Another instance has created {}", topic, e);
        } catch (UnsupportedVersionException e) {
            LOG.debug("Cannot create {}", topic, e);
            throw new KafkaException("The topic is missing. Create it yourself, since Kafka is older than 2.4.");
        }
    }

    public int maxMessageBytes(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        Config config = get(admin.describeConfigs(
                                List.of(resource), new DescribeConfigsOptions().timeoutMs(TIMEOUT_MILLIS))
                        .all())
                .get(resource);
        return Integer.parseInt(
                requireNonNull(config).get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG).value());
    }

    /** Where each partition of the topics ends for a reader of committed messages. */
    Map<TopicPartition, Long> endOffsets(Collection<TopicDescription> topics) {
        return offsets(topics, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    }

    public Map<TopicPartition, Long> offsets(
            Collection<TopicDescription> topics, OffsetSpec which, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
        topics.forEach(topic -> topic.partitions()
                .forEach(partition -> wanted.put(new TopicPartition(topic.name(), partition.partition()), which)));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        get(admin.listOffsets(wanted, new ListOffsetsOptions(isolation).timeoutMs(TIMEOUT_MILLIS))
                        .all())
                .forEach((partition, found) -> offsets.put(partition, found.offset()));
        return offsets;
    }

    /** The group's offsets, also of topics that it no longer reads. */
    public Map<TopicPartition, OffsetAndMetadata> committed(String group) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(get(
                admin.listConsumerGroupOffsets(group, new ListConsumerGroupOffsetsOptions().timeoutMs(TIMEOUT_MILLIS))
                        .partitionsToOffsetAndMetadata()));
        offsets.values().removeIf(Objects::isNull);
        return offsets;
    }

    public boolean hasMembers(String group) {
        try {
            return !describeGroup(group).members().isEmpty();
        } catch (GroupIdNotFoundException e) {
            return false;
        }
    }

    private ConsumerGroupDescription describeGroup(String group) {
        return requireNonNull(get(admin.describeConsumerGroups(
                                List.of(group), new DescribeConsumerGroupsOptions().timeoutMs(TIMEOUT_MILLIS))
                        .all())
                .get(group));
    }

    /** Returns the partitions of the group's other members. The set is empty until the group is stable and includes this member. */
    Set<TopicPartition> ownedByOthers(String group, String memberId) {
        ConsumerGroupDescription description = describeGroup(group);
        if (description.groupState() != GroupState.STABLE
                || description.members().stream()
                        .noneMatch(member -> member.consumerId().equals(memberId))) {
            return Set.of();
        }
        return description.members().stream()
                .filter(member -> !member.consumerId().equals(memberId))
                .flatMap(member -> member.assignment().topicPartitions().stream())
                .collect(Collectors.toSet());
    }

    private static <T> T get(KafkaFuture<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new KafkaException(e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
