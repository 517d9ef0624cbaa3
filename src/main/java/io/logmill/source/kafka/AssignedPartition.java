package io.logmill.source.kafka;

import io.logmill.concurrent.Deadline;
import io.logmill.delivery.Sink;
import io.logmill.delivery.lanes.Cursors;
import io.logmill.delivery.lanes.Destination;
import io.logmill.delivery.lanes.SourceStream;
import io.logmill.row.DeadLetter;
import io.logmill.source.kafka.streams.StoredStream;
import io.logmill.source.kafka.streams.TopicMarker;
import java.io.IOException;
import java.time.Duration;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A partition that the consumer group has assigned to this instance. It tracks how far the partition has been read, stored by the
 * sinks, and committed to the group.
 */
final class AssignedPartition implements SourceStream {
    static final long NOWHERE = -1;

    private static final Logger LOG = LoggerFactory.getLogger(AssignedPartition.class);
    private static final Duration TO_WAIT_FOR_OTHER_SINKS = Duration.ofSeconds(2);
    private static final Duration PAUSE_WHILE_TRUNCATED = Duration.ofSeconds(10);

    private final Destination destination;
    private final TopicPartition id;
    private final TopicMarker marker;
    private final String stream;
    private final Cursors cursors;
    private final long endWhenOpened;
    private final long openedAtNanos = System.nanoTime();

    /** Every message below this offset has gone into the {@code PollWindow}, or was already in some sink. */
    private volatile long readEnd = NOWHERE;

    private volatile long logEnd;
    private volatile long groupOffset;
    private volatile long confirmedAtNanos = openedAtNanos;
    private volatile boolean confirmationWanted;
    private volatile long flushEnd;
    private volatile long stoppedAt = Long.MAX_VALUE;
    private volatile @Nullable String problem;
    private Deadline truncatedUntil = Deadline.after(Duration.ZERO);
    private @Nullable Deadline startBy;
    private long lostBelow;

    /** {@code groupOffset} is what the group has committed, or 0. */
    AssignedPartition(Destination destination, TopicPartition id, TopicMarker marker, long groupOffset, long logEnd) {
        this.destination = destination;
        this.id = id;
        this.marker = marker;
        this.stream = marker.stream(id.partition());
        this.groupOffset = groupOffset;
        this.logEnd = logEnd;
        this.endWhenOpened = logEnd;
        this.cursors = new Cursors(destination.lanes(), this);
    }

    /** Lets the sinks claim the partition. A sink that has never seen the partition starts at {@code startIfNew}. */
    void start(long startIfNew) {
        cursors.start(groupOffset, startIfNew);
    }

    /**
     * Returns the offset to which the group's consumer should move, if it has not started or a sink is ahead of it. Otherwise it
     * returns {@link #NOWHERE}.
     */
    long newStart() {
        long highest = cursors.highestPosition();
        if (highest <= readEnd) {
            return NOWHERE;
        }
        startBy = startBy == null ? Deadline.after(TO_WAIT_FOR_OTHER_SINKS) : startBy;
        return cursors.isOpening() && !startBy.hasPassed() ? NOWHERE : highest;
    }

    boolean mayBeRead() {
        return readEnd != NOWHERE && readEnd < stoppedAt && truncatedUntil.hasPassed();
    }

    long readEnd() {
        return readEnd;
    }

    void readUpTo(long offset) {
        readEnd = offset;
        problem = isStopped() ? problem : null;
    }

    void stopBefore(long offset, DeadLetter cause) {
        stoppedAt = offset;
        report(id + " is paused before offset " + offset + " until the pipeline is mended, because on-reject is stop: "
                + cause.reason().code() + ", " + cause.message());
    }

    boolean isStopped() {
        return stoppedAt != Long.MAX_VALUE;
    }

    /** Makes the sinks commit once they have reached the offset, or the earlier point at which the policy stops the partition. */
    @SuppressWarnings("FutureReturnValueIgnored") // The group's offset tells when that is done.
    void requestCommit(long offset) {
        flushEnd = offset;
        cursors.requestCommit(Math.min(offset, stoppedAt));
    }

    /** A flush has asked for everything below this offset. */
    long flushEnd() {
        return flushEnd;
    }

    /** Counts offsets that Kafka's retention deleted before a sink had them. Each is counted once, however many sinks lack it. */
    synchronized void reportLost(long from, long to) {
        LOG.error(
                "Pipeline {}: Kafka deleted offsets {} to {} of {} before they were stored. {} offsets are lost; reading goes on at {}.",
                destination.pipeline().name(),
                from,
                to - 1,
                id,
                to - from,
                to);
        destination.metrics().countLostOffsets(Math.max(0, to - Math.max(from, lostBelow)));
        lostBelow = Math.max(lostBelow, to);
    }

    void reportTruncated() {
        truncatedUntil = Deadline.after(PAUSE_WHILE_TRUNCATED);
        report(id + " ends before offset " + readEnd + ", which the sinks have reached: the broker has lost messages"
                + (marker.hasId() ? ". " : ", or the topic was made again, which Kafka before 2.8 does not tell. ")
                + "New messages below that offset will not be stored.");
    }

    private void report(String trouble) {
        problem = trouble;
        LOG.error("Pipeline {}: {}", destination.pipeline().name(), trouble);
    }

    /** What the group should commit now, or null if there is no need. */
    @Nullable
    OffsetAndMetadata offsetToCommit() {
        long committed = cursors.committed();
        return committed > groupOffset || confirmationWanted ? marker.at(committed) : null;
    }

    /** Records a successful commit. That also confirms ownership, because the coordinator takes commits only from current members. */
    void committed(long offset, long askedAtNanos) {
        groupOffset = offset;
        confirmedAtNanos = askedAtNanos;
        confirmationWanted = false;
    }

    /** Whether every sink has what lies below the offset, and the group has been told. */
    boolean hasCommitted(long offset) {
        return groupOffset >= offset;
    }

    long logEnd() {
        return logEnd;
    }

    void noteLogEnd(long offset) {
        logEnd = offset;
    }

    /** Returns the latest time at which the message at this offset can have reached the broker. */
    long arrivalNanos(long offset) {
        return offset < endWhenOpened ? openedAtNanos : System.nanoTime();
    }

    TopicPartition id() {
        return id;
    }

    TopicMarker marker() {
        return marker;
    }

    Cursors cursors() {
        return cursors;
    }

    @Nullable
    String problem() {
        return problem;
    }

    @Override
    public String name() {
        return stream;
    }

    @Override
    public long lag(long position) {
        return Math.max(0, Math.max(logEnd, readEnd) - position);
    }

    @Override
    public boolean isOwnedSince(long failedAtNanos) {
        // A confirmation from long ago proves nothing: the process may have been paused since.
        long confirmed = confirmedAtNanos;
        boolean owned = confirmed - failedAtNanos > 0 && System.nanoTime() - confirmed < Brokers.TIMEOUT.toNanos();
        if (!owned) {
            confirmationWanted = true;
        }
        return owned;
    }

    @Override
    public void prepare(Sink sink) throws IOException {
        StoredStream.note(sink, id, marker);
    }

    /** The offset of the message before which the policy has stopped the partition, or {@code Long.MAX_VALUE}. */
    long stopsAt() {
        return stoppedAt;
    }
}
