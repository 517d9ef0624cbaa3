package io.logmill.delivery.upkeep;

import com.google.common.util.concurrent.Uninterruptibles;
import io.logmill.concurrent.MemoryBudget;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** The permit to merge files, together with the memory that the merge holds. Only one sink in a process has it at a time. */
public final class MergeTurn implements AutoCloseable {

    /** A reader holds one row group or stripe. */
    private static final long MOST_READ_BYTES = 64L << 20;
    /** Flushing less would make row groups that are hardly better than the small files. */
    private static final long LEAST_FLUSHED_BYTES = 1L << 20;

    private final UpkeepRun run;
    private final Semaphore turn;
    private final MemoryBudget.Account memory;

    private MergeTurn(UpkeepRun run, MemoryBudget budget) {
        this.run = run;
        this.turn = budget.largeWork();
        this.memory = budget.open();
    }

    public static MergeTurn await(UpkeepRun run, MemoryBudget budget) throws IOException {
        while (!Uninterruptibles.tryAcquireUninterruptibly(budget.largeWork(), Duration.ofSeconds(1))) {
            run.checkGoesOn();
        }
        return new MergeTurn(run, budget);
    }

    /** Charges the file that is being read and the rows that are not written yet, and says whether those must be flushed now. */
    public boolean mustFlush(long sourceBytes, long unwrittenBytes) throws IOException {
        run.checkGoesOn();
        memory.set(Math.min(sourceBytes, MOST_READ_BYTES) + unwrittenBytes);
        return memory.isBudgetTight() && unwrittenBytes >= LEAST_FLUSHED_BYTES;
    }

    @Override
    public void close() {
        memory.set(0);
        turn.release();
    }
}
