package io.logmill.sink.kudu;

import io.logmill.delivery.Closing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kudu.client.KuduSession;
import org.apache.kudu.client.KuduTable;
import org.apache.kudu.client.Operation;
import org.apache.kudu.client.OperationResponse;
import org.apache.kudu.client.RowError;
import org.apache.kudu.client.SessionConfiguration;
import org.apache.kudu.client.Upsert;
import org.jspecify.annotations.Nullable;

/** Sends batches of operations to a table. Each operation gets a current result from Kudu itself, not one from the client's cache. */
final class BatchSender implements AutoCloseable {
    static final int MAX_ROWS = 2_500;

    private final KuduConnection kudu;
    private final KuduTable table;
    private final KuduSession session;

    BatchSender(KuduConnection kudu, KuduTable table) {
        this.kudu = kudu;
        this.table = table;
        this.session = kudu.newSession();
        session.setFlushMode(SessionConfiguration.FlushMode.MANUAL_FLUSH);
        session.setMutationBufferSpace(MAX_ROWS + 1);
        session.setTimeoutMillis(KuduConnection.TIMEOUT_MILLIS);
    }

    static boolean isOutsideRanges(@Nullable RowError error) {
        // A dropped table is also "not found", but not in these words.
        return error != null
                && error.getErrorStatus().isNotFound()
                && error.getErrorStatus().toString().contains("accessed range partition");
    }

    /**
     * Returns the responses in the order of the operations. An error in one means that a tablet server refused the row,
     * or that no range partition covers it.
     *
     * @throws IOException if an operation failed for any other reason
     */
    List<OperationResponse> send(List<Operation> operations) throws IOException {
        List<OperationResponse> responses = new ArrayList<>(flush(operations));
        List<Integer> doubted = findDoubted(operations, responses);
        if (!doubted.isEmpty()) {
            // The client refuses a row without asking Kudu if it has seen no range partition there in the last five
            // minutes.
            kudu.forgetGaps(table);
        }
        // The first batches are small, because each row asks the master until the client knows the ranges again.
        for (int from = 0; from < doubted.size(); from = 8 * from + 1) {
            List<Integer> step = doubted.subList(from, Math.min(doubted.size(), 8 * from + 1));
            List<OperationResponse> again =
                    flush(step.stream().map(operations::get).toList());
            for (int i = 0; i < step.size(); i++) {
                responses.set(step.get(i), again.get(i));
            }
        }
        return responses;
    }

    /**
     * Returns the operations to send again: those that found no range partition, and later upserts of the same keys, which must
     * still be applied last.
     */
    private static List<Integer> findDoubted(List<Operation> operations, List<OperationResponse> responses) {
        List<Integer> doubted = new ArrayList<>();
        Set<ByteBuffer> keys = new HashSet<>();
        for (int i = 0; i < operations.size(); i++) {
            Operation operation = operations.get(i);
            if (isOutsideRanges(responses.get(i).getRowError())) {
                doubted.add(i);
                if (operation instanceof Upsert) {
                    keys.add(keyOf(operation));
                }
            } else if (!keys.isEmpty() && keys.contains(keyOf(operation))) {
                doubted.add(i);
            }
        }
        return doubted;
    }

    private static ByteBuffer keyOf(Operation operation) {
        return ByteBuffer.wrap(operation.getRow().encodePrimaryKey());
    }

    /** Applies and flushes the operations. They enter the session only here, because closing a session would send whatever it holds. */
    private List<OperationResponse> flush(List<Operation> operations) throws IOException {
        for (Operation operation : operations) {
            session.apply(operation);
        }
        List<OperationResponse> responses = session.flush();
        if (responses.size() != operations.size()) {
            throw new IOException("Kudu answered " + responses.size() + " of " + operations.size() + " operations");
        }
        for (OperationResponse response : responses) {
            RowError error = response.getRowError();
            if (error != null && error.getTsUUID() == null && !isOutsideRanges(error)) {
                throw new IOException("Kudu did not take the batch: "
                        + kudu.explain(error.getErrorStatus().toString()));
            }
        }
        return responses;
    }

    @Override
    public void close() {
        Closing.quietly(session::close);
    }
}
