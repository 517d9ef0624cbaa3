package io.logmill.source.kafka.streams;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * The metadata that is committed with a partition's offset. It distinguishes the offset from that of an earlier topic of the same
 * name, and tells the partition's next owner which stream to use.
 *
 * @param topicId zero until a broker has reported the topic's id
 * @param keptStream the stream's name, if the stream began before the topic had an id
 * @param leftUnnamed whether the partition may have shared {@link StreamNames#unnamed} with another topic
 */
public record TopicMarker(Uuid topicId, @Nullable String keptStream, boolean leftUnnamed) {
    private static final Pattern TEXT =
            Pattern.compile("logmill topic-id ([\\w-]{22})(?: stream (kafka-[a-z0-9._-]+))?( left-unnamed)?");

    /** Null if nothing is committed, or if another program, such as Kafka's tool for resets, committed it. */
    public static @Nullable TopicMarker of(@Nullable OffsetAndMetadata committed) {
        Matcher text = TEXT.matcher(committed == null ? "" : committed.metadata());
        return text.matches()
                ? new TopicMarker(Uuid.fromString(text.group(1)), text.group(2), text.group(3) != null)
                : null;
    }

    public OffsetAndMetadata at(long offset) {
        return new OffsetAndMetadata(
                offset,
                "logmill topic-id " + topicId + (keptStream == null ? "" : " stream " + keptStream)
                        + (leftUnnamed ? " left-unnamed" : ""));
    }

    public String stream(int partition) {
        return Objects.requireNonNullElseGet(keptStream, () -> StreamNames.byId(topicId, partition));
    }

    public boolean hasId() {
        return !topicId.equals(Uuid.ZERO_UUID);
    }

    /** Whether the marker comes from a release that read every topic without an id into {@link StreamNames#unnamed}. */
    public boolean isUnnamed() {
        return !hasId() && keptStream == null;
    }

    /**
     * Whether both ids are known and differ. A missing id proves nothing, because during an upgrade only some brokers know a
     * topic's id.
     */
    public boolean isOfAnotherTopicThan(Uuid id) {
        return hasId() && !id.equals(Uuid.ZERO_UUID) && !id.equals(topicId);
    }

    /** Returns the marker for the same stream, with the topic's id if the topic has gained one. */
    public TopicMarker learning(Uuid id) {
        return hasId() ? this : new TopicMarker(id, keptStream, leftUnnamed);
    }
}
