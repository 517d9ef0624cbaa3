package io.logmill.delivery.lanes;

import io.logmill.api.BatchHandler;
import io.logmill.concurrent.MemoryBudget;
import io.logmill.pipeline.ParsedBatch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the batches from the first parse so that the sinks need not parse again, unless they take too much memory. */
public final class KeptBatches implements BatchHandler<ParsedBatch>, AutoCloseable {
    private final MemoryBudget.Account account;
    private @Nullable List<ParsedBatch> batches = new ArrayList<>();

    public KeptBatches(MemoryBudget budget) {
        this.account = budget.open();
    }

    @Override
    public void accept(ParsedBatch batch) {
        if (batches != null) {
            batches.add(batch);
            account.add(batch.retainedBytes());
            if (!batch.canBeKept() || account.isBudgetTight()) {
                close();
            }
        }
    }

    /** Every batch, or null if they were not all kept. */
    public @Nullable List<ParsedBatch> batches() {
        return batches;
    }

    public long retainedBytes() {
        return account.held();
    }

    @Override
    public void close() {
        batches = null;
        account.set(0);
    }
}
