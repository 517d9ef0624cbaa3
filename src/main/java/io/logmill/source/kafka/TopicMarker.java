package io.logmill.source.kafka;

import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;

/** Goes into committed offsets, so that one from an earlier topic of the same name can be told apart. */
final class TopicMarker {
    private static final String PREFIX = "logmill topic-id ";

    private TopicMarker() {}

    static String of(Uuid topicId) {
        return PREFIX + topicId;
    }

    static boolean isFromEarlierTopic(OffsetAndMetadata committed, Uuid topicId) {
        return committed.metadata().startsWith(PREFIX) && !committed.metadata().equals(of(topicId));
    }
}
