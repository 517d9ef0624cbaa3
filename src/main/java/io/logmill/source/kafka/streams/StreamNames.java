package io.logmill.source.kafka.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** The names of partitions' streams. They are folder names and parts of Kudu keys, so they must never change. */
final class StreamNames {
    /** With the digest added, the name is as long as a topic id, so that both kinds of stream name fit the same {@code varchar} column. */
    private static final int TOPIC_CHARACTERS = 19;

    private static final int DIGEST_CHARACTERS = 12;

    private StreamNames() {}

    static String byId(Uuid topicId, int partition) {
        return "kafka-" + hex(topicId) + "-" + partition;
    }

    /**
     * Names a stream after its topic's name. A digest keeps apart topics that differ only in letter case or near the end of their
     * names.
     */
    static String byName(TopicPartition partition) {
        String topic = partition.topic();
        String start = topic.substring(0, Math.min(topic.length(), TOPIC_CHARACTERS));
        String digest = HexFormat.of()
                .toHexDigits(UUID.nameUUIDFromBytes(topic.getBytes(UTF_8)).getMostSignificantBits())
                .substring(0, DIGEST_CHARACTERS);
        return "kafka-" + start.toLowerCase(Locale.ROOT) + "-" + digest + "-" + partition.partition();
    }

    /** The single stream that Logmill's first release used for this partition number in all topics without an id. */
    static String unnamed(int partition) {
        return byId(Uuid.ZERO_UUID, partition);
    }

    /** Writes a topic id in hexadecimal, because two ids in the usual Base64 could clash on a disk that ignores letter case. */
    static String hex(Uuid topicId) {
        return HexFormat.of().toHexDigits(topicId.getMostSignificantBits())
                + HexFormat.of().toHexDigits(topicId.getLeastSignificantBits());
    }
}
