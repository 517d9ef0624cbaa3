package io.logmill.sink.kudu;

import io.logmill.api.BatchHandler;
import io.logmill.concurrent.Daemons;
import io.logmill.concurrent.Deadline;
import io.logmill.concurrent.MemoryBudget;
import io.logmill.delivery.commit.RowWriter;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.row.DeadLetter;
import io.logmill.row.Excerpt;
import io.logmill.row.Reason;
import io.logmill.row.RowBatch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.apache.kudu.client.Operation;
import org.apache.kudu.client.OperationResponse;
import org.apache.kudu.client.RowError;
import org.jspecify.annotations.Nullable;

/** Writes rows in large batches, one at a time, because batches in flight together can reorder. The
 * next batch is built while one is in flight. */
final class KuduRowWriter implements RowWriter {
    /** Well below the 50 MB that a tablet server takes in one call. */
    private static final long BATCH_BYTES = 12L << 20;

    private static final int OPERATION_BYTES = 600;
    private static final Duration LINGER = Duration.ofMillis(200);
    private static final Executor SENDERS = Executors.newCachedThreadPool(Daemons.named("kudu-sender"));

    private final BatchSender table;
    private final OperationFactory operations;
    private final @Nullable RangeKeeper ranges;
    private final boolean ignoreDuplicates;
    private final BatchHandler<DeadLetter> refused;
    private final MemoryBudget.Account memory;

    private List<Pending> pending = new ArrayList<>();
    private long pendingBytes;
    private @Nullable Flight inFlight;
    private @Nullable Deadline sendBy;
    private @Nullable Pending lastRefused;
    private long written;
    private long duplicates;
    private long expired;
    private long cutoffMicros;

    private record Flight(List<Pending> rows, long bytes, CompletableFuture<List<OperationResponse>> answers) {}

    private record Pending(Operation operation, ParsedBatch batch, int row) {
        boolean isFromSameRecordAs(@Nullable Pending other) {
            return other != null
                    && batch.rows().equals(other.batch.rows())
                    && batch.rows().record(row) == batch.rows().record(other.row);
        }
    }

    KuduRowWriter(
            BatchSender table,
            OperationFactory operations,
            @Nullable RangeKeeper ranges,
            boolean ignoreDuplicates,
            BatchHandler<DeadLetter> refused,
            MemoryBudget.Account memory) {
        this.table = table;
        this.operations = operations;
        this.ranges = ranges;
        this.ignoreDuplicates = ignoreDuplicates;
        this.refused = refused;
        this.memory = memory;
    }

    @Override
    public void append(ParsedBatch batch) throws IOException {
        RowBatch rows = batch.rows();
        cutoffMicros = ranges == null ? Long.MIN_VALUE : ranges.cutoffMicros();
        long bytesPerRow = OPERATION_BYTES + rows.retainedBytes() / rows.size();
        for (int first = 0, end = 1; first < rows.size(); first = end++) {
            while (end < rows.size() && rows.record(end) == rows.record(first)) {
                end++;
            }
            if (end - first == 1 || allFit(batch, first, end)) {
                for (int row = first; row < end; row++) {
                    add(batch, row, bytesPerRow);
                }
            }
        }
        memory.set(pendingBytes + (inFlight == null ? 0 : inFlight.bytes()));
        if (memory.isFull()) {
            send();
            awaitAnswers();
        }
    }

    /** Checks all rows of a record before any is sent, because a record that is refused here must give none of its rows. */
    private boolean allFit(ParsedBatch batch, int first, int end) throws IOException {
        for (int row = first; row < end; row++) {
            if (createOrRefuse(batch, row) == null) {
                return false;
            }
        }
        return true;
    }

    private void add(ParsedBatch batch, int row, long bytes) throws IOException {
        Operation operation = createOrRefuse(batch, row);
        if (operation != null && ranges != null && !ranges.admit(batch.rows(), row, cutoffMicros)) {
            expired++;
        } else if (operation != null) {
            sendBy = sendBy == null ? Deadline.after(LINGER) : sendBy;
            pending.add(new Pending(operation, batch, row));
            pendingBytes += bytes;
            if (pending.size() == BatchSender.MAX_ROWS || pendingBytes >= BATCH_BYTES) {
                send();
            }
        }
    }

    private @Nullable Operation createOrRefuse(ParsedBatch batch, int row) throws IOException {
        DeadLetter outOfRange = ranges == null ? null : ranges.findRefusal(batch, row, cutoffMicros);
        if (outOfRange != null) {
            refused.accept(outOfRange);
            return null;
        }
        try {
            return operations.create(batch.rows(), row);
        } catch (OperationFactory.UnfitRowException e) {
            refused.accept(batch.refuse(row, e.reason, String.valueOf(e.getMessage()), e.column));
            return null;
        }
    }

    @Override
    public void maintain() throws IOException {
        if (sendBy != null && sendBy.hasPassed()) {
            send();
        } else if (inFlight != null && inFlight.answers().isDone()) {
            awaitAnswers();
        }
    }

    @Override
    public boolean hasWorkInFlight() {
        return sendBy != null || inFlight != null;
    }

    private void send() throws IOException {
        awaitAnswers();
        List<Pending> rows = pending;
        inFlight = new Flight(rows, pendingBytes, CompletableFuture.supplyAsync(() -> sendNow(rows), SENDERS));
        pending = new ArrayList<>();
        memory.set(pendingBytes);
        pendingBytes = 0;
        sendBy = null;
    }

    private List<OperationResponse> sendNow(List<Pending> rows) {
        try {
            return table.send(rows.stream().map(Pending::operation).toList());
        } catch (IOException e) {
            throw new CompletionException(e);
        }
    }

    private void awaitAnswers() throws IOException {
        Flight sent = inFlight;
        if (sent == null) {
            return;
        }
        List<OperationResponse> responses;
        try {
            responses = sent.answers().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        }
        for (int i = 0; i < responses.size(); i++) {
            RowError error = responses.get(i).getRowError();
            if (error == null) {
                written++;
            } else {
                handle(error, sent.rows().get(i));
            }
        }
        inFlight = null;
        memory.set(pendingBytes);
    }

    private void handle(RowError error, Pending row) throws IOException {
        if (ranges != null && BatchSender.isOutsideRanges(error)) {
            throw new IOException(
                    "A range of the Kudu table was dropped while rows were on their way to it. They will be written again.");
        }
        String problem = Excerpt.of(error.getErrorStatus().toString(), 400);
        if (error.getErrorStatus().isAlreadyPresent()) {
            duplicates++;
            if (ignoreDuplicates) {
                return;
            }
        }
        if (!row.isFromSameRecordAs(lastRefused)) {
            lastRefused = row;
            String cause = BatchSender.isOutsideRanges(error)
                    ? "no range partition of the Kudu table covers the row: "
                    : "Kudu refused the row: ";
            refused.accept(row.batch().refuse(row.row(), Reason.SINK_REJECTED, cause + problem, null));
        }
    }

    @Override
    public boolean wantsCommit() {
        return false;
    }

    @Override
    public Written prepareCommit() throws IOException {
        send();
        awaitAnswers();
        Written result = new Written(written, duplicates, expired);
        written = 0;
        expired = 0;
        duplicates = 0;
        lastRefused = null;
        return result;
    }

    @Override
    public void abort() {
        // The next writer's batches must not overtake this one.
        if (inFlight != null) {
            inFlight.answers().exceptionally(failure -> List.of()).join();
        }

        pending.clear();
        memory.set(0);
        table.close();
    }
}
