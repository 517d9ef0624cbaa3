package io.logmill.source.kafka;

import io.logmill.delivery.lanes.Cursor;
import io.logmill.delivery.lanes.Feed;
import io.logmill.delivery.lanes.Lane;
import io.logmill.delivery.lanes.MessageBatch;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Feeds one lane with the batches of the {@code PollWindow}. Messages that the lane has missed are read with a separate consumer. */
final class KafkaFeed implements Feed {
    private final Lane lane;
    private final PollWindow.Follower window;
    private final Map<String, AssignedPartition> byStream;
    private final CatchUpReader catchUp;
    private final Set<AssignedPartition> behind = ConcurrentHashMap.newKeySet();
    private final Runnable onCursorsChanged;
    private boolean mayHaveMissed = true;
    private boolean isCatchUpsTurn;

    KafkaFeed(
            Lane lane,
            PollWindow window,
            Map<String, AssignedPartition> byStream,
            CatchUpReader catchUp,
            Runnable onCursorsChanged) {
        this.onCursorsChanged = onCursorsChanged;
        this.lane = lane;
        this.window = window.follow(lane);
        this.byStream = byStream;
        this.catchUp = catchUp;
    }

    /** Whether the lane takes what the group's consumer reads next of the partition. Any thread may ask. */
    boolean follows(AssignedPartition partition) {
        return partition.cursors().in(lane).isReading() && !behind.contains(partition) && !lane.isStalled();
    }

    @Nullable
    String problem() {
        return catchUp.problem();
    }

    @Override
    public @Nullable MessageBatch next() {
        isCatchUpsTurn = !isCatchUpsTurn;
        MessageBatch batch = isCatchUpsTurn && !behind.isEmpty() ? readMissed() : null;
        batch = batch == null ? readWindow() : batch;
        return batch == null ? readMissed() : batch;
    }

    private @Nullable MessageBatch readWindow() {
        MessageBatch batch;
        do {
            batch = window.take(() -> mayHaveMissed = true);
        } while (batch != null && !isWanted(batch));
        return batch;
    }

    /** Whether the lane needs the batch. This also records the partitions in which the batch is ahead of the lane. */
    private boolean isWanted(MessageBatch batch) {
        boolean isWanted = false;
        for (MessageBatch.Stretch stretch : batch.stretches()) {
            AssignedPartition partition = byStream.get(stretch.stream());
            Cursor cursor = partition == null ? null : partition.cursors().in(lane);
            if (cursor == null || !cursor.isReading()) {
                continue;
            }
            if (stretch.continues(cursor.position())) {
                behind.remove(partition);
                isWanted = true;
            } else if (cursor.position() < stretch.from()) {
                behind.add(partition);
            }
        }
        return isWanted;
    }

    private @Nullable MessageBatch readMissed() {
        if (mayHaveMissed) {
            mayHaveMissed = false;
            byStream.values().stream()
                    .filter(partition -> window.hasMissed(
                            partition, partition.cursors().in(lane).position()))
                    .forEach(behind::add);
        }
        behind.removeIf(partition -> {
            Cursor cursor = partition.cursors().in(lane);
            return !cursor.isReading() || cursor.position() >= partition.readEnd();
        });
        window.setCurrent(behind.isEmpty());
        if (behind.isEmpty()) {
            catchUp.close();
            return null;
        }
        return catchUp.read(behind);
    }

    @Override
    public void cursorsChanged() {
        mayHaveMissed = true;
        window.laneChanged();
        onCursorsChanged.run();
        if (!lane.isWriting()) {
            close();
        }
    }

    @Override
    public void close() {
        behind.clear();
        catchUp.close();
    }
}
