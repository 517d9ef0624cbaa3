package io.logmill.delivery;

import io.logmill.delivery.metrics.SinkMetrics;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.pipeline.RowSelection;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;

/** Passes on only the rows and columns that a sink selects. Rows that are left out are counted at the commit, when that becomes final. */
final class SelectingWriter implements SinkWriter {
    private final SinkWriter writer;
    private final RowSelection selection;
    private final SinkMetrics metrics;
    private long filteredOut;
    private long refused;

    SelectingWriter(SinkWriter writer, RowSelection selection, SinkMetrics metrics) {
        this.writer = writer;
        this.selection = selection;
        this.metrics = metrics;
    }

    @Override
    public void append(ParsedBatch batch) throws IOException {
        RowSelection.Selected selected = selection.apply(batch);
        filteredOut += selected.filteredOut();
        refused += selected.batch().deadLetters().size() - batch.deadLetters().size();
        writer.append(selected.batch());
    }

    @Override
    public Committed commit(Map<String, Long> positions) throws IOException {
        Committed committed = writer.commit(positions);
        metrics.filtered(filteredOut, refused);
        filteredOut = 0;
        refused = 0;
        return committed;
    }

    @Override
    public long position(String stream) {
        return writer.position(stream);
    }

    @Override
    public void claim(Collection<String> streams) throws IOException {
        writer.claim(streams);
    }

    @Override
    public void maintain() throws IOException {
        writer.maintain();
    }

    @Override
    public boolean hasWorkInFlight() {
        return writer.hasWorkInFlight();
    }

    @Override
    public boolean wantsCommit() {
        return writer.wantsCommit();
    }

    @Override
    public void release(Collection<String> streams) throws IOException {
        writer.release(streams);
    }

    @Override
    public void forget(Collection<String> streams) throws IOException {
        writer.forget(streams);
    }

    @Override
    public void abort() {
        writer.abort();
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }
}
