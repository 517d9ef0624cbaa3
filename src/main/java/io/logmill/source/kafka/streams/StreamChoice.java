package io.logmill.source.kafka.streams;

import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * Decides which stream a partition is stored under. A stream keeps its first name for life, because the sinks' positions, their
 * pending renames and Kudu's keys all depend on that name.
 *
 * @param topics what the pipeline reads
 * @param committed the group's offsets, of other topics too
 * @param stored the sinks' Kafka streams, with what they hold of the {@link #candidates}
 * @param ends where a partition ends; 0 if there is no such partition
 */
public record StreamChoice(
        Collection<String> topics,
        Map<TopicPartition, OffsetAndMetadata> committed,
        Map<String, StoredStream> stored,
        ToLongFunction<TopicPartition> ends) {

    /**
     * How a partition is read.
     *
     * @param floor the group's offset, or 0 if it has none that can be trusted
     */
    public record Start(TopicMarker marker, long floor) {}

    /** Returns the start if the group's offset is enough to decide it, or null if the sinks must be asked. */
    public static @Nullable Start fromGroup(@Nullable OffsetAndMetadata offset, Uuid id) {
        TopicMarker marker = TopicMarker.of(offset);
        if (offset == null || marker == null || marker.isUnnamed()) {
            return null;
        }
        return marker.isOfAnotherTopicThan(id)
                ? new Start(new TopicMarker(id, null, false), 0)
                : new Start(marker.learning(id), offset.offset());
    }

    /** The names of the streams under which a partition may have been stored so far. */
    public static Set<String> candidates(TopicPartition partition, Uuid id) {
        Set<String> streams = new HashSet<>();
        streams.add(StreamNames.byId(id, partition.partition()));
        streams.add(StreamNames.byName(partition));
        streams.add(StreamNames.unnamed(partition.partition()));
        return streams;
    }

    /** The start of a partition for which {@link #fromGroup} has none. */
    public Start fromSinks(TopicPartition partition, Uuid id) {
        boolean hasId = !id.equals(Uuid.ZERO_UUID);
        String byName = StreamNames.byName(partition);
        String unnamed = StreamNames.unnamed(partition.partition());
        boolean wasUnnamed = isMarkedUnnamed(partition);
        // An offset that came from the unnamed stream may be another topic's.
        long floor = wasUnnamed ? 0 : offset(partition);
        if (hasId && stored(StreamNames.byId(id, partition.partition())).exists()) {
            return new Start(new TopicMarker(id, null, wasUnnamed), floor);
        }
        if (stored(byName).exists()) {
            String kept = goesOn(stored(byName), partition, id) ? byName : null;
            return new Start(new TopicMarker(id, kept, wasUnnamed), floor);
        }
        if (stored(unnamed).isKeptBy(partition)) {
            return goesOn(stored(unnamed), partition, id)
                    ? new Start(new TopicMarker(id, unnamed, false), offset(partition))
                    : new Start(new TopicMarker(id, null, false), floor);
        }
        Set<TopicPartition> writers = possibleWriters(partition);
        if (writers.contains(partition) && wroteThePositions(partition, writers)) {
            return new Start(new TopicMarker(id, unnamed, false), offset(partition));
        }
        return new Start(new TopicMarker(id, hasId ? null : byName, wasUnnamed || writers.contains(partition)), floor);
    }

    /** Whether a stream that began without a topic id belongs to this topic, and not to an earlier topic of the same name. */
    private boolean goesOn(StoredStream stream, TopicPartition partition, Uuid id) {
        if (id.equals(Uuid.ZERO_UUID)) {
            return true;
        }
        return stream.hasId() ? stream.hasId(id) : ends.applyAsLong(partition) >= stream.highestPosition();
    }

    /**
     * Returns the partitions that may have written the unnamed stream with this partition's number. The set is empty if a
     * partition has kept that stream as its own.
     */
    private Set<TopicPartition> possibleWriters(TopicPartition partition) {
        String name = StreamNames.unnamed(partition.partition());
        StoredStream unnamed = stored(name);
        Set<TopicPartition> writers = new HashSet<>();
        for (TopicPartition other : committed.keySet()) {
            TopicMarker marker =
                    other.partition() == partition.partition() ? TopicMarker.of(committed.get(other)) : null;
            if (marker != null) {
                if (name.equals(marker.keptStream())) {
                    return Set.of();
                } else if (marker.isUnnamed() || marker.leftUnnamed()) {
                    writers.add(other);
                }
            }
        }
        boolean hasSuccessor = stored.keySet().stream()
                .anyMatch(stream -> !stream.equals(name) && stream.endsWith("-" + partition.partition()));
        if (unnamed.exists()
                && !hasSuccessor
                && unnamed.notes().isEmpty()
                && writers.stream().noneMatch(this::isMarkedUnnamed)) {
            // The group does not show which topic wrote the stream, so any topic that the group does not know may have.
            topics.stream()
                    .map(topic -> new TopicPartition(topic, partition.partition()))
                    .filter(other -> TopicMarker.of(committed.get(other)) == null)
                    .forEach(writers::add);
        }
        return unnamed.isKept() ? Set.of() : writers;
    }

    /**
     * Whether this partition is the only one of the possible writers that can have written the stream's positions. A partition
     * that ends below a position cannot have been read up to it.
     */
    private boolean wroteThePositions(TopicPartition partition, Set<TopicPartition> writers) {
        StoredStream unnamed = stored(StreamNames.unnamed(partition.partition()));
        long lowest = LongStream.concat(
                        unnamed.positions().stream().mapToLong(Long::longValue),
                        LongStream.of(isMarkedUnnamed(partition) ? offset(partition) : 0))
                .filter(position -> position > 0)
                .min()
                .orElse(1);
        long end = ends.applyAsLong(partition);
        return end >= Math.max(unnamed.highestPosition(), offset(partition))
                && writers.stream()
                        .allMatch(other -> other.equals(partition) || ends.applyAsLong(other) < Math.min(lowest, end));
    }

    private boolean isMarkedUnnamed(TopicPartition partition) {
        TopicMarker marker = TopicMarker.of(committed.get(partition));
        return marker != null && marker.isUnnamed();
    }

    private long offset(TopicPartition partition) {
        OffsetAndMetadata offset = committed.get(partition);
        return offset == null ? 0 : offset.offset();
    }

    private StoredStream stored(String stream) {
        return stored.getOrDefault(stream, StoredStream.NONE);
    }
}
