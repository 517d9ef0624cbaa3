package io.logmill.delivery;

import io.logmill.row.Excerpt;
import io.logmill.row.RowBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The last few rows that a sink was given. It keeps their batches, and makes text only when it is asked. */
public final class LatestRows {
    private static final int ROWS = 10;
    private static final int CELL_CHARACTERS = 300;

    private final Deque<RowBatch> newestFirst = new ArrayDeque<>();
    private int rows;

    synchronized void add(RowBatch batch) {
        if (batch.size() > 0) {
            newestFirst.addFirst(batch);
            rows += batch.size();
            while (rows - newestFirst.getLast().size() >= ROWS) {
                rows -= newestFirst.removeLast().size();
            }
        }
    }

    /** Newest first, with long values cut. */
    public synchronized List<List<@Nullable String>> texts() {
        List<List<@Nullable String>> texts = new ArrayList<>();
        for (RowBatch batch : newestFirst) {
            for (int row = batch.size() - 1; row >= 0 && texts.size() < ROWS; row--) {
                List<@Nullable String> cells = batch.texts(row);
                cells.replaceAll(cell -> cell == null ? null : Excerpt.of(cell, CELL_CHARACTERS));
                texts.add(cells);
            }
        }
        return texts;
    }
}
