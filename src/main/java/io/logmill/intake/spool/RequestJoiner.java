package io.logmill.intake.spool;

import io.logmill.concurrent.Deadline;
import io.logmill.concurrent.Job;
import io.logmill.config.parser.Framing;
import io.logmill.delivery.lanes.Destination;
import io.logmill.intake.BodyBuffers;
import io.logmill.intake.RefusedException;
import io.logmill.parse.envelope.MalformedMessageException;
import io.logmill.parse.framing.WriterKey;
import io.logmill.row.Message;
import io.logmill.row.Micros;
import io.logmill.row.Origin;
import io.logmill.row.SpillBuffer;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out {@code across-requests}: the sinks get only whole records, and the rest waits in a {@link Hold}. */
final class RequestJoiner {
    private static final Logger LOG = LoggerFactory.getLogger(RequestJoiner.class);

    /** A sender's hold is written again with each of its requests, so it must stay small. */
    private static final long SENDER_BYTES = 4L << 20;

    private static final long PIPELINE_BYTES = 32L << 20;
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(1);

    private final Spool spool;
    private final Holds holds;
    private final Destination destination;
    private final Framing framing;
    private final Clock clock;
    private final Store<?> releases;
    private final Job timer;

    /** Stores the lines of finished records and the new hold in one write. */
    interface Store<T> {
        T store(Message finished, Hold hold) throws IOException;
    }

    /** {@code releases} stores the records that a timeout or a flush has ended. */
    RequestJoiner(Spool spool, Destination destination, Clock clock, Store<?> releases) {
        this.spool = spool;
        this.holds = spool.holds();
        this.destination = destination;
        this.framing = destination.pipeline().definition().framing();
        this.clock = clock;
        this.releases = releases;
        this.timer = destination.threads().upkeep().job(this::releaseDue);
    }

    void start() {
        timer.wake();
    }

    void stop() {
        timer.close();
    }

    <T> T join(String sender, Message request, Store<T> store) throws IOException {
        try {
            return split(sender, request, true, store);
        } catch (MalformedMessageException e) {
            throw new RefusedException(RefusedException.Kind.MALFORMED, String.valueOf(e.getMessage()));
        } finally {
            timer.wakeWithin(Collections.min(List.of(framing.timeout(), LOOK_AGAIN)));
        }
    }

    /** Ends every record that is held. */
    void releaseAll() throws IOException {
        for (Holds.Stored stored : holds.all()) {
            split(stored.hold().sender(), null, false, releases);
        }
    }

    private void releaseDue() {
        try {
            for (Holds.Stored stored : holds.all()) {
                Map<WriterKey, Deadline> silentAt = stored.hold().silentAt();
                // An old hold keeps the spool from deleting the requests after it. Writing the hold again frees them.
                boolean isInTheWay = stored.offset() < spool.released() && spool.isHalfFull();
                if (!framing.acrossRequests()
                        || isInTheWay
                        || silentAt.isEmpty()
                        || silentAt.values().stream().anyMatch(Deadline::hasPassed)) {
                    split(stored.hold().sender(), null, framing.acrossRequests(), releases);
                }
            }
            holds.all().forEach(stored -> stored.hold().silentAt().values().forEach(timer::wakeBy));
        } catch (IOException e) {
            LOG.debug("Held records stay in the spool, which shows its own trouble", e);
        }
        if (holds.bytes() > 0) {
            timer.wakeWithin(LOOK_AGAIN);
        }
    }

    private <T> T split(String sender, @Nullable Message request, boolean mayHold, Store<T> store) throws IOException {
        Lock turn = holds.turnOf(sender);
        turn.lock();
        try (SpillBuffer finished = BodyBuffers.open();
                Holds.Room room = holds
                .new Room(
                        holds.of(sender),
                        SENDER_BYTES,
                        destination.memory().isSpent() ? SENDER_BYTES : PIPELINE_BYTES)) {
            Hold before = holds.of(sender);
            RecordSplit split = new RecordSplit(destination.pipeline().framer(), before, request);
            if (mayHold) {
                split.keepOpen(before.silentAt(), framing.timeout(), room);
            }
            Hold after = split.write(sender, finished);
            // Each line carries its own headers. The request's headers are left out, so that they do not apply to held
            // lines from earlier requests.
            Origin origin = new Origin(
                    spool.stream(),
                    0,
                    request == null
                            ? Micros.of(clock.instant())
                            : request.origin().receivedMicros(),
                    null,
                    Map.of());
            Message.Format format = sender.equals(Hold.SYSLOG_SENDER) ? Message.Format.SYSLOG : Message.Format.PACKED;
            return store.store(new Message(origin, finished.payload(), format, null), after);
        } finally {
            turn.unlock();
        }
    }
}
