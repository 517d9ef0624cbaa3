package io.logmill.delivery.spool;

import io.logmill.delivery.Delivery;
import io.logmill.delivery.Feed;
import io.logmill.delivery.IdempotencyKey;
import io.logmill.delivery.KeptBatches;
import io.logmill.delivery.Lanes;
import io.logmill.delivery.PipelineMetrics;
import io.logmill.delivery.RefusedException;
import io.logmill.delivery.Request;
import io.logmill.delivery.RequestBuffer;
import io.logmill.delivery.Route;
import io.logmill.delivery.Window;
import io.logmill.pipeline.Deadline;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.pipeline.Tally;
import io.logmill.row.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Puts requests into a spool, and carries the spool into the sinks of one version of a pipeline. */
public final class SpoolSource implements RequestBuffer {
    /** A few times what parsing takes, and far less than a slow sink would need: that one must not hold senders up. */
    private static final long WAIT_NANOS_PER_BYTE = 20;

    private final Spool spool;
    private final Route route;
    private final Window window;
    private final Lanes lanes;
    private final AtomicLong commitForRoom = new AtomicLong();

    public SpoolSource(Spool spool, Route route) {
        this.spool = spool;
        this.route = route;
        this.window = new Window(route.handover());
        this.lanes = new Lanes(route, spool.stream(), SpoolFeed::new);
    }

    public void start() {
        lanes.start(spool.released(), 0);
    }

    @Override
    public Tally accept(Request request, Screening screening) throws IOException {
        Message message = request.toMessage(route.pipeline(), spool.stream());
        yieldToLanes(message.payload().size());
        try (KeptBatches kept = new KeptBatches(route.handover())) {
            Tally tally = screening.parse(route.pipeline(), message, kept);
            if (tally.records() > 0 && store(message, request.idempotencyKey(), kept)) {
                route.metrics().count(PipelineMetrics.Source.HTTP, tally);
            }
            return tally;
        }
    }

    private void yieldToLanes(long requestBytes) {
        try {
            window.yieldToLanes(Duration.ofNanos(Math.min(requestBytes, 2 << 20) * WAIT_NANOS_PER_BYTE));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean store(Message message, @Nullable IdempotencyKey key, KeptBatches kept) throws IOException {
        try {
            boolean stored = spool.append(message, key, (previousEnd, offset) -> {
                message.origin().assignOffset(offset);
                offerToSinks(previousEnd, offset, kept);
            });
            if (spool.isHalfFull()) {
                makeRoom();
            }
            return stored;
        } catch (RefusedException e) {
            if (e.kind() != RefusedException.Kind.UNAVAILABLE) {
                throw e;
            }
            makeRoom();
            throw RefusedException.unavailable(e.getMessage() + " " + route.describeDelay());
        }
    }

    /** Spares the sinks from reading and parsing the request again, if there is memory for that. */
    private void offerToSinks(long previousEnd, long offset, KeptBatches kept) {
        List<ParsedBatch> parsed = kept.batches();
        if (parsed != null
                && !window.isFull()
                && parsed.stream().allMatch(batch -> route.pipeline().fillOffset(batch, offset))) {
            window.add(new Delivery(previousEnd, offset + 1, List.of(), parsed, kept.retainedBytes()));
        }
    }

    /** Only a commit frees the spool. One is asked for at a time, or a dead sink would have the others write tiny files. */
    private void makeRoom() {
        if (lanes.committed() >= commitForRoom.get()) {
            commitForRoom.set(spool.end());
            lanes.requestCommit(spool.end());
        }
    }

    /** Asks the sinks to commit all that is in the spool now; the result says when they have. */
    public BooleanSupplier requestFlush() {
        long end = spool.end();
        lanes.requestCommit(end);
        return () -> Math.max(spool.released(), lanes.committed()) >= end;
    }

    /** Makes the sinks read no request that is stored after this call. */
    public void stopAtEnd() {
        lanes.stopAt(spool.end());
    }

    /** Lets the sinks finish for a while, then has them commit wherever they are. What is left stays in the spool. */
    public void awaitStop(Deadline drained, Duration toCommit) {
        if (!lanes.awaitEnd(drained)) {
            lanes.stopAt(0);
            lanes.awaitEnd(Deadline.after(toCommit));
        }
        lanes.abandon();
        window.clear();
    }

    private final class SpoolFeed implements Feed {
        private final SpoolReader reader = spool.newReader();

        @Override
        public @Nullable Delivery next(long position, Duration patience) throws IOException, InterruptedException {
            reader.forgetDeleted();
            if (!spool.awaitRequest(position, patience)) {
                return null;
            }
            long end = spool.end();
            Delivery parsed = window.find(position);
            if (parsed != null) {
                return parsed;
            }
            Message message = reader.read(position, end);
            return message == null
                    ? Delivery.unparsed(position, end, List.of())
                    : Delivery.unparsed(position, message.origin().offset() + 1, List.of(message));
        }

        @Override
        public long lag(long position) {
            return spool.countFrom(position);
        }

        @Override
        public void progressed() {
            window.dropBelow(lanes.lowestWanted().orElse(Long.MAX_VALUE));
            spool.release(lanes.committed());
        }

        @Override
        public void close() {
            reader.close();
        }
    }
}
