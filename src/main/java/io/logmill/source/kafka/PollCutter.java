package io.logmill.source.kafka;

import io.logmill.concurrent.MemoryBudget;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.parser.Framing;
import io.logmill.delivery.lanes.Destination;
import io.logmill.delivery.lanes.MessageBatch;
import io.logmill.parse.framing.RecordEdges;
import io.logmill.parse.framing.WriterKey;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Message;
import io.logmill.source.kafka.buffer.BufferFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Turns one consumer's polls into stretches of its partitions, and never cuts inside a multi-line record. Its work for each poll
 * depends on the partitions in that poll, not on all partitions that it reads.
 */
final class PollCutter {
    private static final long MAX_HELD_BYTES = 32L << 20;

    private final Pipeline pipeline;
    private final PipelineDefinition.Kafka kafka;
    private final Message.Format format;
    private final Framing framing;
    private final Function<Message, Map<WriterKey, RecordEdges.Edge>> edges;
    private final ToLongFunction<AssignedPartition> limit;
    private final MemoryBudget.Account memory;
    private final Map<TopicPartition, Reading> readings = new HashMap<>();

    /** The partitions with messages that have been polled but not passed on. */
    private final Set<Reading> open = new LinkedHashSet<>();

    private final Set<Reading> parked = new HashSet<>();

    record Cut(AssignedPartition partition, MessageBatch.Stretch stretch) {}

    private static final class Reading {
        final AssignedPartition partition;
        final @Nullable HeldMessages held;
        List<Message> polled = List.of();
        long handedOn;
        long polledEnd;

        Reading(AssignedPartition partition, @Nullable HeldMessages held, long offset) {
            this.partition = partition;
            this.held = held;
            this.handedOn = offset;
            this.polledEnd = offset;
        }

        long heldBytes() {
            return held == null ? 0 : held.bytes();
        }
    }

    /** {@code limit} gives the offset at which reading a partition ends for now. No record may span that offset. */
    PollCutter(Destination destination, PipelineDefinition.Kafka kafka, ToLongFunction<AssignedPartition> limit) {
        this.pipeline = destination.pipeline();
        this.kafka = kafka;
        this.format =
                kafka.format() == PipelineDefinition.ValueFormat.JSON ? Message.Format.JSON_VALUE : Message.Format.TEXT;
        this.framing = pipeline.definition().framing();
        Function<Message, Map<WriterKey, RecordEdges.Edge>> ofLines =
                pipeline.framer().edgesOfMessages();
        this.edges = message -> BufferFormat.isPart(message) ? Map.of() : ofLines.apply(message);
        this.limit = limit;
        this.memory = destination.memory().open();
    }

    /** Drops what it holds of the partition, and reads it from the offset. */
    void seek(AssignedPartition partition, long offset, Consumer<?, ?> consumer) {
        forget(partition.id());
        HeldMessages held = !framing.joins() || partition.id().topic().equals(kafka.bufferTopic())
                ? null
                : new HeldMessages(edges, framing.timeout(), System::nanoTime);
        readings.put(partition.id(), new Reading(partition, held, offset));
        consumer.seek(partition.id(), offset);
    }

    void forget(TopicPartition partition) {
        Reading reading = readings.remove(partition);
        if (reading != null) {
            open.remove(reading);
            parked.remove(reading);
        }
    }

    void clear() {
        List.copyOf(readings.keySet()).forEach(this::forget);
        memory.set(0);
    }

    /** Whether the next stretch of the partition begins at that offset. */
    boolean goesOnAt(AssignedPartition partition, long offset) {
        Reading reading = readings.get(partition.id());
        return reading != null && reading.partition.equals(partition) && reading.handedOn == offset;
    }

    /** Whether the partition must stay paused until other partitions hold less memory. */
    boolean isParked(TopicPartition partition) {
        return !parked.isEmpty() && parked.contains(readings.get(partition));
    }

    /** Takes the records of a poll, and returns whether any of them belongs to a partition that is being read. */
    boolean add(ConsumerRecords<byte[], byte[]> records) {
        boolean hasMoved = false;
        for (TopicPartition id : records.partitions()) {
            Reading reading = readings.get(id);
            List<ConsumerRecord<byte[], byte[]>> polled = records.records(id);
            if (reading != null && !polled.isEmpty()) {
                reading.polled = decode(polled, reading.partition.name());
                reading.polledEnd = polled.get(polled.size() - 1).offset() + 1;
                open.add(reading);
                hasMoved = true;
            }
        }
        return hasMoved;
    }

    private List<Message> decode(List<ConsumerRecord<byte[], byte[]>> records, String stream) {
        List<Message> messages = new ArrayList<>(records.size());
        Set<String> headers = pipeline.headersInUse();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            Message part = BufferFormat.decode(record, stream);
            messages.add(part != null ? part : KafkaMessages.of(record, stream, headers, format));
        }
        return messages;
    }

    /** Finds the partitions that have moved past transaction markers, which no poll shows; false if there are none. */
    boolean addPositions(Consumer<?, ?> consumer) {
        boolean hasMoved = false;
        for (Reading reading : readings.values()) {
            long position = positionIfKnown(consumer, reading.partition.id());
            if (position > reading.polledEnd) {
                reading.polledEnd = position;
                open.add(reading);
                hasMoved = true;
            }
            if (position >= 0) {
                consumer.currentLag(reading.partition.id())
                        .ifPresent(lag -> reading.partition.noteLogEnd(position + lag));
            }
        }
        return hasMoved;
    }

    private static long positionIfKnown(Consumer<?, ?> consumer, TopicPartition partition) {
        try {
            return consumer.position(partition, Duration.ZERO);
        } catch (org.apache.kafka.common.errors.TimeoutException e) {
            return -1;
        }
    }

    /** Removes and returns the stretches whose records are complete. */
    List<Cut> cut(Consumer<?, ?> consumer) {
        List<Cut> cuts = new ArrayList<>();
        for (Reading reading : List.copyOf(open)) {
            long end = limit.applyAsLong(reading.partition);
            boolean isAtLimit = reading.polledEnd >= end;
            if (isAtLimit) {
                reading.polled = reading.polled.stream()
                        .filter(message -> message.origin().offset() < end)
                        .toList();
                reading.polledEnd = end;
                consumer.seek(reading.partition.id(), end);
            }
            cuts.addAll(cut(reading, isAtLimit));
        }
        keepWithinBudget(consumer);
        return cuts;
    }

    /** Stops reading a partition, and returns the messages that earlier polls left waiting, since no more lines can follow them. */
    List<Cut> cutRest(TopicPartition partition) {
        Reading reading = readings.get(partition);
        forget(partition);
        if (reading == null || reading.held == null || reading.held.bytes() == 0) {
            return List.of();
        }
        // The last poll is dropped because its topic id is unchecked, so it may come from a new topic of the same name.
        reading.polled = List.of();
        reading.polledEnd = reading.held.endOffset();
        return cut(reading, true);
    }

    private List<Cut> cut(Reading reading, boolean all) {
        List<Message> complete = reading.polled;
        long from = reading.handedOn;
        reading.handedOn = reading.polledEnd;
        reading.polled = List.of();
        HeldMessages held = reading.held;
        if (held != null) {
            complete.forEach(message -> held.add(
                    message, reading.partition.arrivalNanos(message.origin().offset())));
            complete = all
                    ? held.releaseAll()
                    : held.release(reading.polledEnd >= reading.partition.logEnd(), reading.partition.flushEnd());
            reading.handedOn = held.firstOffset(reading.polledEnd);
        }
        if (reading.handedOn == reading.polledEnd) {
            open.remove(reading);
        }
        return reading.handedOn <= from
                ? List.of()
                : List.of(new Cut(
                        reading.partition,
                        new MessageBatch.Stretch(reading.partition.name(), from, reading.handedOn, complete)));
    }

    /**
     * Keeps the held messages within the memory budget. Passing them on early would split records, so the partitions that hold
     * least are paused instead, and are read again later.
     */
    private void keepWithinBudget(Consumer<?, ?> consumer) {
        memory.set(open.stream().mapToLong(Reading::heldBytes).sum());
        if (memory.held() <= MAX_HELD_BYTES / 2 && !memory.isOverdrawn()) {
            parked.clear();
            return;
        }
        List<Reading> holders = open.stream()
                .sorted(Comparator.comparingLong(Reading::heldBytes))
                .toList();
        for (Reading reading : holders.subList(0, holders.size() - 1)) {
            if (memory.held() > MAX_HELD_BYTES || memory.isOverdrawn()) {
                memory.add(-reading.heldBytes());
                seek(reading.partition, reading.handedOn, consumer);
                parked.add(readings.get(reading.partition.id()));
                consumer.pause(List.of(reading.partition.id()));
            }
        }
    }
}
