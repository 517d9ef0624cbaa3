package io.logmill.intake;

import io.logmill.api.BatchHandler;
import io.logmill.concurrent.Deadline;
import io.logmill.intake.RefusedException.Kind;
import io.logmill.parse.envelope.MalformedMessageException;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.Tally;
import io.logmill.row.DeadLetter;
import io.logmill.row.Excerpt;
import io.logmill.row.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Parses one pipeline's requests, a few at a time. Parsing more at once would be no quicker, and would cost memory and slow down
 * other pipelines.
 */
public final class RequestParser {
    /** How long a request waits for its turn. This must stay below the 30 s after which shippers give up. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final int TURNS_OF_PIPELINE = Runtime.getRuntime().availableProcessors() + 1;

    private final Semaphore ownTurns = new Semaphore(TURNS_OF_PIPELINE, true);
    private final Semaphore sharedTurns;

    public RequestParser(Semaphore sharedTurns) {
        this.sharedTurns = sharedTurns;
    }

    /**
     * Makes the permits that all pipelines share. There are enough that a few pipelines with slow patterns or scripts leave some
     * for the others.
     */
    public static Semaphore turnsOfService() {
        return new Semaphore(6 * TURNS_OF_PIPELINE, true);
    }

    /** Parses a request that is about to be stored, and refuses it if the pipeline stops on a reject. */
    public Tally screen(Pipeline pipeline, Message message, BatchHandler<ParsedBatch> handler) throws IOException {
        Tally tally = parse(pipeline, message, handler);
        DeadLetter rejected = tally.firstRejected();
        if (rejected != null && pipeline.stopsOnReject()) {
            throw new RefusedException(
                    Kind.UNACCEPTABLE,
                    "Nothing was stored, because on-reject is stop and line " + rejected.line() + " was refused: "
                            + Excerpt.of(rejected.message(), 200),
                    tally);
        }
        return tally;
    }

    public Tally parse(Pipeline pipeline, Message message, BatchHandler<ParsedBatch> handler) throws IOException {
        Deadline deadline = Deadline.after(PATIENCE);
        take(ownTurns, deadline, "The pipeline is busy with other requests.");
        try {
            take(sharedTurns, deadline, "The service is busy with other requests.");
            try {
                // An empty body is no record at all, unlike an empty Kafka message.
                return pipeline.process(message.payload().size() == 0 ? List.of() : List.of(message), handler);
            } catch (MalformedMessageException e) {
                throw new RefusedException(Kind.MALFORMED, String.valueOf(e.getMessage()));
            } finally {
                sharedTurns.release();
            }
        } finally {
            ownTurns.release();
        }
    }

    private static void take(Semaphore turns, Deadline deadline, String busy) throws RefusedException {
        try {
            if (!turns.tryAcquire(deadline.remainingMillis(), TimeUnit.MILLISECONDS)) {
                throw RefusedException.unavailable(busy);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw RefusedException.unavailable("The service is shutting down.");
        }
    }
}
