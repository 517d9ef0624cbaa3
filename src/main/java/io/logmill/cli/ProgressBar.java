package io.logmill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.source.files.LoadCounts;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;

/** Redraws one line of a terminal while files are loaded. */
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 30;

    private final LoadCounts counts;
    private final PrintStream terminal;
    private final Timer timer = new Timer("progress", true);
    private boolean isClosed;

    ProgressBar(LoadCounts counts, OutputStream terminal) {
        this.counts = counts;
        this.terminal = new PrintStream(terminal, true, UTF_8);
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        draw();
                    }
                },
                0,
                200);
    }

    private synchronized void draw() {
        double progress = counts.progress();
        int filled = (int) (WIDTH * progress);
        if (!isClosed) {
            terminal.printf(
                    Locale.ROOT,
                    "\r[%s%s] %3d%%  %d of %d files",
                    "#".repeat(filled),
                    "-".repeat(WIDTH - filled),
                    (int) (100 * progress),
                    counts.filesDone(),
                    counts.files());
        }
    }

    @Override
    public synchronized void close() {
        draw();
        isClosed = true;
        timer.cancel();
        terminal.println();
    }
}
