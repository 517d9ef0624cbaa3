package io.logmill.delivery.lanes;

import io.logmill.concurrent.Deadline;
import io.logmill.pipeline.LetterBatch;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.row.Message;
import io.logmill.row.Reason;
import io.logmill.row.RowBatch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * A small sample of recent records that gave rows, used to check a proposed mend of the pipeline. One thread adds to the sample,
 * and any thread may read it.
 */
final class RecentRecords {
    private static final int MOST_RECORDS = 100;
    private static final int MOST_BYTES = 32 * 1024;
    private static final Duration BETWEEN_SAMPLES = Duration.ofMillis(200);
    private static final int RECORDS_PER_SAMPLE = 5;

    private final Deque<Message> oldestFirst = new ArrayDeque<>();
    private long bytes;
    private boolean isFull;
    private Deadline nextSample = Deadline.after(Duration.ZERO);

    /** Samples the batch. A full sample changes only a few times a second, so that sampling costs the lane almost nothing. */
    void add(ParsedBatch batch) throws IOException {
        RowBatch rows = batch.rows();
        if (rows.size() == 0 || (isFull && !nextSample.hasPassed())) {
            return;
        }
        nextSample = Deadline.after(BETWEEN_SAMPLES);
        int step = Math.max(1, rows.size() / (isFull ? RECORDS_PER_SAMPLE : MOST_RECORDS));
        for (int row = 0; row < rows.size(); row += step) {
            if (rows.match(row) == 0 && rows.records().raw(rows.record(row)).size() <= MOST_BYTES / 4) {
                keep(LetterBatch.copyOf(batch.refuse(row, Reason.UNMATCHED_ROW, "", null)));
            }
        }
    }

    private synchronized void keep(Message record) {
        oldestFirst.add(record);
        bytes += record.payload().size();
        while (oldestFirst.size() > MOST_RECORDS || bytes > MOST_BYTES) {
            bytes -= oldestFirst.removeFirst().payload().size();
            isFull = true;
        }
    }

    synchronized List<Message> records() {
        return List.copyOf(oldestFirst);
    }
}
