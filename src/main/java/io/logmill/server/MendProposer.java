package io.logmill.server;

import io.logmill.concurrent.Deadline;
import io.logmill.config.Plugins;
import io.logmill.delivery.deadletters.DeadLetterCounts;
import io.logmill.delivery.deadletters.DeadLetterQuery;
import io.logmill.intake.RefusedException;
import io.logmill.pipeline.LetterBatch;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Message;
import io.logmill.runtime.PipelineEditor;
import io.logmill.runtime.PipelineHost;
import io.logmill.runtime.deadletters.DeadLetters;
import io.logmill.suggest.Playground;
import io.logmill.suggest.mend.Mend;
import io.logmill.suggest.mend.MendTrial;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Works out a mend for some of a running pipeline's dead letters, and tries it on all that wait. It stores nothing. */
final class MendProposer {
    private static final int STUDIED_LETTERS = 2_000;
    private static final int STUDIED_BYTES = 4 << 20;
    private static final Duration TO_TRY = Duration.ofSeconds(10);

    private final PipelineEditor editor;
    private final Plugins plugins;
    private final Clock clock;
    /** One at a time, so that mending never takes more than a core. */
    private final Semaphore turn = new Semaphore(1);

    /**
     * A mend, and what it would do.
     *
     * @param base the file that was mended, of which {@code version} is the ETag
     * @param sink the one whose letters were studied and tried
     * @param waiting how many letters that sink keeps in all
     */
    record Proposal(
            String base,
            String version,
            String yaml,
            List<String> changes,
            List<String> unmended,
            String sink,
            long waiting,
            List<Playground.Header> columns,
            MendTrial.Recovery recovery,
            MendTrial.Comparison goodRecords) {}

    MendProposer(PipelineEditor editor, Plugins plugins, Clock clock) {
        this.editor = editor;
        this.plugins = plugins;
        this.clock = clock;
    }

    Proposal propose(String name, PipelineHost host, DeadLetterQuery query) throws IOException {
        if (!turn.tryAcquire()) {
            throw RefusedException.unavailable("Another mend is being worked out. Try again in a moment.");
        }
        try {
            return proposeInTurn(name, host, query);
        } finally {
            turn.release();
        }
    }

    private Proposal proposeInTurn(String name, PipelineHost host, DeadLetterQuery query) throws IOException {
        DeadLetters letters = host.deadLetters();
        String sink = letters.list(query).letters().stream()
                .findFirst()
                .orElseThrow(() -> new RefusedException(RefusedException.Kind.UNKNOWN, "No such dead letters wait."))
                .path("sink")
                .asString();
        long waiting = Stream.ofNullable(letters.count().values().get(sink))
                .mapToLong(DeadLetterCounts.Count::records)
                .sum();
        List<Message> good = host.recentRecords();
        List<Message> evidence = new ArrayList<>(good);
        AtomicLong bytes = new AtomicLong();
        letters.scan(sink, query, () -> evidence.size() < STUDIED_LETTERS && bytes.get() < STUDIED_BYTES, letter -> {
            if (letter.raw().size() < STUDIED_BYTES) {
                bytes.addAndGet(letter.raw().size());
                evidence.add(LetterBatch.copyOf(letter, host.pipeline()));
            }
        });
        PipelineEditor.Shown file = editor.show(name);
        Mend.Change mend = Mend.propose(file.path(), file.text(), plugins, evidence, clock.instant());
        Pipeline mended =
                editor.check(name, mend.yaml(), List.of(file.version())).pipeline();
        // Without a change it is still worth trying, since the pipeline may have been mended after the letters came.
        MendTrial trial = new MendTrial(mended);
        Deadline deadline = Deadline.after(TO_TRY);
        letters.scan(sink, DeadLetterQuery.ALL, () -> !deadline.hasPassed(), trial::add);
        return new Proposal(
                file.text(),
                file.version(),
                mend.yaml(),
                mend.changes(),
                mend.unmended(),
                sink,
                waiting,
                Playground.Header.of(mended.schema()),
                trial.finish(),
                MendTrial.compare(host.pipeline(), mended, good));
    }
}
