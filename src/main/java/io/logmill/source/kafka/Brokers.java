package io.logmill.source.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the cluster what a consumer does not tell. Every failure is a {@link KafkaException}. */
final class Brokers implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(Brokers.class);
    private static final int TIMEOUT_MILLIS = (int) TIMEOUT.toMillis();

    private final Admin admin;

    Brokers(Map<String, Object> adminProperties) {
        this.admin = Admin.create(adminProperties);
    }

    /** Those of the topics that exist. */
    Map<String, TopicDescription> describe(Collection<String> topics) {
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

    /** Creates the topic with the brokers' defaults, unless it exists. */
    void createIfMissing(String topic) {
        try {
            if (describe(List.of(topic)).isEmpty()) {
                NewTopic defaults = new NewTopic(topic, Optional.empty(), Optional.empty());
                get(admin.createTopics(List.of(defaults), new CreateTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
                        .all());
            }
        } catch (TopicExistsException e) {
            LOG.debug("Another instance has created {}", topic, e);
        }
    }

    int maxMessageBytes(String topic) {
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
        Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
        topics.forEach(topic -> topic.partitions()
                .forEach(partition ->
                        wanted.put(new TopicPartition(topic.name(), partition.partition()), OffsetSpec.latest())));
        Map<TopicPartition, Long> ends = new HashMap<>();
        get(admin.listOffsets(wanted, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED).timeoutMs(TIMEOUT_MILLIS))
                        .all())
                .forEach((partition, end) -> ends.put(partition, end.offset()));
        return ends;
    }

    /** The partitions of the group's other members; none until the group has settled with this member in it. */
    Set<TopicPartition> ownedByOthers(String group, String memberId) {
        ConsumerGroupDescription description = requireNonNull(get(admin.describeConsumerGroups(
                                List.of(group), new DescribeConsumerGroupsOptions().timeoutMs(TIMEOUT_MILLIS))
                        .all())
                .get(group));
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
