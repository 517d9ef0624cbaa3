package io.logmill.source.files;

import static java.util.Objects.requireNonNull;

import io.logmill.concurrent.Deadline;
import io.logmill.delivery.Closing;
import io.logmill.delivery.Failures;
import io.logmill.delivery.MeteredSink;
import io.logmill.delivery.SinkWriter;
import io.logmill.delivery.StreamGroup;
import io.logmill.pipeline.ParsedBatch;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One thread's writer into one sink, which many loaded files share. Claiming each file before reading it would cost one manifest
 * for each. So all files but the first are claimed at the commit, which fails if another load has advanced one of them meanwhile.
 */
final class LoadTarget {
    /** Keeps a manifest at about a megabyte. */
    private static final int FILES_PER_COMMIT = 20_000;

    private final MeteredSink sink;

    /** Where the sink stands in each file that was begun since the last commit. */
    private final Map<String, Long> stored = new HashMap<>();

    private final Map<String, Long> reached = new HashMap<>();
    private @Nullable LoadedPositions positions;
    private @Nullable SinkWriter writer;
    private Deadline commitDue = Deadline.after(Duration.ZERO);
    private WriteBehind writing = new WriteBehind();
    private volatile boolean wantsCommit;

    /** No other file would fare better. */
    static final class SinkDownException extends IOException {
        private static final long serialVersionUID = 1;

        SinkDownException(String sink, IOException cause) {
            super("the sink " + sink + " cannot be written. " + Failures.describe(cause), cause);
        }
    }

    private interface Step {
        void run(SinkWriter writer) throws IOException;
    }

    LoadTarget(MeteredSink sink) {
        this.sink = sink;
    }

    /** Reads a position without beginning the file. */
    long peek(String stream) throws SinkDownException {
        try {
            return positions().of(stream);
        } catch (IOException e) {
            throw new SinkDownException(sink.name(), e);
        }
    }

    private LoadedPositions positions() throws IOException {
        if (positions == null) {
            positions = new LoadedPositions(sink.sink());
        }
        return positions;
    }

    void begin(String stream) throws SinkDownException {
        try {
            if (writer == null) {
                writer = sink.claim(StreamGroup.LOAD, List.of(stream), () -> {});
                commitDue = Deadline.after(sink.sink().commitAge());
            }
        } catch (IOException e) {
            throw new SinkDownException(sink.name(), e);
        }
        stored.put(stream, peek(stream));
    }

    /** The committed position of a file that was begun. */
    long position(String stream) {
        return requireNonNull(stored.get(stream));
    }

    void append(ParsedBatch batch) throws IOException {
        submit(batch.retainedBytes(), open -> open.append(batch));
        if (!batch.canBeKept()) {
            finishWriting();
        }
    }

    void maintain() throws IOException {
        submit(0, SinkWriter::maintain);
    }

    /** Waits until the sink's writer has taken all that was appended. */
    void finishWriting() throws IOException {
        writing.finish();
    }

    /** Says that all rows of the file up to the position were appended, and none after it. */
    void reach(String stream, long position) {
        if (position > position(stream)) {
            reached.put(stream, position);
        }
    }

    boolean isCommitDue() {
        return writer != null && (wantsCommit || commitDue.hasPassed() || stored.size() >= FILES_PER_COMMIT);
    }

    /** Commits, and is then done with every file but the one that goes on. */
    void commit(@Nullable String goingOn) throws IOException {
        if (writer == null) {
            return;
        }
        submit(0, open -> {
            claimAll(open);
            if (!reached.isEmpty()) {
                sink.commit(open, reached);
            }
            stored.putAll(reached);
            reached.clear();
            List<String> finished = stored.keySet().stream()
                    .filter(stream -> !stream.equals(goingOn))
                    .toList();
            for (String stream : finished) {
                positions().note(stream, position(stream));
            }
            open.forget(finished);
            finished.forEach(stored::remove);
        });
        finishWriting();
        commitDue = Deadline.after(sink.sink().commitAge());
        if (stored.isEmpty()) {
            closeWriter();
        }
    }

    private void claimAll(SinkWriter open) throws IOException {
        open.claim(stored.keySet());
        for (String stream : stored.keySet()) {
            if (Math.max(open.position(stream), positions().noted(stream)) != position(stream)) {
                throw new IOException("another load has stored some of the same files meanwhile. Load again.");
            }
        }
    }

    /** Whether the file was begun and its commit is still to come. */
    boolean isOpen(String stream) {
        return stored.containsKey(stream);
    }

    /** Whether a call to the sink has failed since the last {@link #dropOpenWork}. */
    boolean hasFailed() {
        return !writing.awaitSuccess();
    }

    void dropOpenWork() {
        closeWriter();
        stored.clear();
        reached.clear();
        positions = null;
        writing = new WriteBehind();
    }

    private void closeWriter() {
        if (hasFailed() && writer != null) {
            writer.abort();
        } else {
            Closing.quietly(writer);
        }
        writer = null;
        wantsCommit = false;
    }

    private void submit(long heldBytes, Step step) throws IOException {
        SinkWriter open = requireNonNull(writer);
        writing.submit(heldBytes, () -> {
            step.run(open);
            wantsCommit = open.wantsCommit();
        });
    }
}
