package io.logmill.source.kafka;

import io.logmill.config.PipelineDefinition;
import io.logmill.delivery.lanes.Destination;
import io.logmill.delivery.lanes.Lane;
import io.logmill.delivery.lanes.MessageBatch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads the assigned partitions with the group's consumer, at the pace of the sink that is furthest ahead, and feeds the
 * lanes. Everything that changes it runs on the consumer's thread.
 */
final class GroupReader {
    private static final Duration WAIT_FOR_SINKS = Duration.ofMillis(250);
    private static final int MARKER_BYTES = 160;

    private final PollWindow window;
    private final PollCutter cutter;
    private final PollParser parser;
    private final Map<String, AssignedPartition> byStream = new ConcurrentHashMap<>();
    private final Map<Lane, KafkaFeed> feeds = new LinkedHashMap<>();
    private final AtomicBoolean cursorsChanged = new AtomicBoolean();
    private boolean hadRoom = true;

    GroupReader(Destination destination, PipelineDefinition.Kafka kafka, Function<Lane, CatchUpReader> catchUps) {

        this.window = new PollWindow(destination.memory());
        this.cutter = new PollCutter(destination, kafka, partition -> Long.MAX_VALUE);
        this.parser = new PollParser(destination, kafka, window);
        destination
                .lanes()
                .forEach(lane -> feeds.put(
                        lane,
                        new KafkaFeed(lane, window, byStream, catchUps.apply(lane), () -> cursorsChanged.set(true))));
        feeds.forEach(Lane::attach);
    }

    void add(AssignedPartition partition) {
        byStream.put(partition.name(), partition);
    }

    /** Reads no more of the partition. The lanes can still take what was read. */
    void stopReading(AssignedPartition partition) {
        cutter.forget(partition.id());
    }

    void remove(AssignedPartition partition) {
        stopReading(partition);
        byStream.remove(partition.name(), partition);
        window.forget(partition);
    }

    /** Whether a lane has claimed, committed or failed since the last call. */
    boolean haveCursorsChanged() {
        return cursorsChanged.getAndSet(false);
    }

    /** Takes a poll without handing it on yet, and returns whether any partition has moved. */
    boolean take(ConsumerRecords<byte[], byte[]> records, boolean looksAtAll, Consumer<?, ?> consumer) {
        if (records.isEmpty() && hadRoom) {
            window.renewPatience();
        }
        boolean hasRecords = cutter.add(records);
        return (looksAtAll && cutter.addPositions(consumer)) || hasRecords;
    }

    /** Passes complete records on to the lanes. The caller must first have checked that the topics are still the same. */
    void handOn(Consumer<?, ?> consumer) throws IOException {
        List<PollCutter.Cut> cuts = cutter.cut(consumer);
        parser.parse(cuts);
        for (PollCutter.Cut cut : cuts) {
            if (cut.partition().isStopped()) {
                cutter.seek(cut.partition(), cut.partition().readEnd(), consumer);
                consumer.pause(List.of(cut.partition().id()));
            }
        }
    }

    /** Passes on the messages that wait for the rest of their record, because no more of the partition will be read. */
    void handOnRest(AssignedPartition partition) throws IOException {
        parser.parse(cutter.cutRest(partition.id()));
    }

    /** Reads everything again that was polled and not handed on. */
    void startOver() {
        cutter.clear();
    }

    /** Called when the broker no longer has, or does not yet have, the offset that is wanted next. */
    void outOfRange(AssignedPartition partition, long firstOffset) throws IOException {
        handOnRest(partition);
        long from = partition.readEnd();
        if (from != AssignedPartition.NOWHERE && from < firstOffset) {
            partition.reportLost(from, firstOffset);
            window.add(List.of(emptyStretch(partition, from, firstOffset)), null, MARKER_BYTES);
        } else {
            partition.reportTruncated();
        }
    }

    /** Waits a moment if the window is full, and returns whether the partitions must be paused or resumed as a result. */
    boolean hasRoomChanged() {
        boolean before = hadRoom;
        hadRoom = window.awaitRoom(WAIT_FOR_SINKS);
        return hadRoom != before;
    }

    /** Points the consumer at what the sinks need next, and pauses the partitions that none of them would take. */
    void steer(Collection<AssignedPartition> partitions, Consumer<?, ?> consumer) {
        List<PollCutter.Cut> starts = new ArrayList<>();
        for (AssignedPartition partition : partitions) {
            long start = partition.newStart();
            if (start != AssignedPartition.NOWHERE) {
                cutter.forget(partition.id());
                starts.add(emptyStretch(partition, start, start));
            }
        }
        if (!starts.isEmpty()) {
            // These empty stretches show the other sinks that they are behind.
            window.add(starts, null, (long) MARKER_BYTES * starts.size());
        }
        List<TopicPartition> reading = new ArrayList<>();
        List<TopicPartition> paused = new ArrayList<>();
        for (AssignedPartition partition : partitions) {
            if (partition.readEnd() != AssignedPartition.NOWHERE && !cutter.goesOnAt(partition, partition.readEnd())) {
                cutter.seek(partition, partition.readEnd(), consumer);
            }
            boolean reads =
                    hadRoom && partition.mayBeRead() && !cutter.isParked(partition.id()) && isFollowed(partition);
            (reads ? reading : paused).add(partition.id());
        }
        consumer.pause(paused);
        consumer.resume(reading);
    }

    private boolean isFollowed(AssignedPartition partition) {
        for (KafkaFeed feed : feeds.values()) {
            if (feed.follows(partition)) {
                return true;
            }
        }
        return false;
    }

    private static PollCutter.Cut emptyStretch(AssignedPartition partition, long from, long to) {
        return new PollCutter.Cut(partition, new MessageBatch.Stretch(partition.name(), from, to, List.of()));
    }

    Stream<String> problems() {
        return feeds.values().stream().flatMap(feed -> Stream.ofNullable(feed.problem()));
    }

    /** Called once the consumer has stopped. */
    void close() {
        feeds.forEach(Lane::detach);
        cutter.clear();
        window.clear();
    }
}
