package io.logmill.sink.files;

import io.logmill.concurrent.MemoryBudget;
import io.logmill.delivery.commit.RowWriter;
import io.logmill.delivery.partitions.PartitionRouter;
import io.logmill.delivery.partitions.Selection;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.transform.Groups;
import io.logmill.transform.Rollup;
import java.io.IOException;
import java.util.List;

/** Sums rows up in memory, and writes a partial row for each group at a commit, or sooner if memory is short. */
final class RollupWriter implements RowWriter {
    private final PartitionRouter<String> screen;
    private final Groups groups;
    private final RowWriter files;
    private final MemoryBudget.Account memory;

    /**
     * {@code screen} refuses records that would make their group impossible to store. It runs first, while single records can
     * still be told apart.
     */
    RollupWriter(Rollup rollup, PartitionRouter<String> screen, RowWriter files, MemoryBudget.Account memory) {
        this.screen = screen;
        this.groups = new Groups(rollup);
        this.files = files;
        this.memory = memory;
    }

    @Override
    public void append(ParsedBatch batch) throws IOException {
        for (Selection selection : screen.route(batch).values()) {
            for (int at = 0; at < selection.size(); at++) {
                groups.add(batch.rows(), selection.row(at));
            }
        }
        maintain();
    }

    @Override
    public void maintain() throws IOException {
        memory.set(groups.memoryInBytes());
        if (memory.isOverdrawn()) {
            drain();
        }
        files.maintain();
    }

    private void drain() throws IOException {
        groups.drainPartials(rows -> files.append(new ParsedBatch(rows, List.of(), null)));
        memory.set(0);
    }

    @Override
    public boolean wantsCommit() {
        return files.wantsCommit();
    }

    @Override
    public Written prepareCommit() throws IOException {
        drain();
        return files.prepareCommit();
    }

    @Override
    public void committed() {
        files.committed();
    }

    @Override
    public void abort() {
        memory.set(0);
        files.abort();
    }
}
