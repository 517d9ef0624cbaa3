package io.logmill.source.files;

import io.logmill.delivery.Failures;
import io.logmill.delivery.SinkState;
import io.logmill.delivery.StreamWriter;
import io.logmill.format.HivePaths;
import io.logmill.pipeline.Deadline;
import io.logmill.pipeline.Outcome;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.RecordProcessor;
import io.logmill.row.DeadLetter;
import io.logmill.row.Origin;
import io.logmill.row.RecordBatch;
import io.logmill.storage.FoundFile;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Brings every sink up to the end of one file. What a sink already has is read again, and held against its checksum. */
final class FileLoad {
    private final FoundFile file;
    private final FileContent content;
    private final Pipeline pipeline;
    private final LoadCounts counts;
    private final RecordProcessor processor;
    private final FilePosition read = new FilePosition();
    private final List<Target> targets = new ArrayList<>();
    private final Map<Outcome, Long> outcomesBefore = new EnumMap<>(Outcome.class);
    private List<Target> receiving = List.of();
    private long loadedBefore;
    private long recordBytes;
    private long reportedBytes;
    private boolean hasNotedProblem;

    /** No other file would fare better. */
    static final class SinkDownException extends IOException {
        private static final long serialVersionUID = 1;

        SinkDownException(String sink, IOException cause) {
            super("the sink " + sink + " cannot be written. " + Failures.describe(cause), cause);
        }
    }

    private static final class Target {
        final StreamWriter writer;
        final Duration commitAge;
        Deadline commitDue;

        Target(StreamWriter writer, Duration commitAge) {
            this.writer = writer;
            this.commitAge = commitAge;
            this.commitDue = Deadline.after(commitAge);
        }

        long committedRecords() {
            return FilePosition.recordsAt(writer.position());
        }
    }

    FileLoad(FoundFile file, FileContent content, LoadCounts counts) {
        this.file = file;
        this.content = content;
        this.pipeline = content.pipeline();
        this.counts = counts;
        this.processor = pipeline.processor(this::write);
    }

    void run(List<SinkState> sinks) throws IOException {
        String stream = StreamName.of(file, content, sinks);
        try {
            for (SinkState sink : sinks) {
                targets.add(takeOver(sink, stream));
            }
            Map<String, String> folders = new HashMap<>();
            HivePaths.valuesIn(file.folder().location()).forEach((name, value) -> {
                if (pipeline.headersInUse().contains(name)) {
                    value.ifPresent(text -> folders.put(name, text));
                } else if (pipeline.parsedColumns().stream()
                        .anyMatch(column -> column.column().name().equalsIgnoreCase(name))) {
                    folders.put(Origin.FOLDER + name, value.orElse(""));
                }
            });
            long margins = content.frame(
                    new Origin(stream, 0, file.modifiedMillis() * 1_000, file.location(), folders), true, this::accept);
            if (!isVerified()) {
                throw changed();
            }
            commit(target -> true);
            report(margins);
        } finally {
            targets.forEach(target -> target.writer.abort());
            counts.advance(file.size() - reportedBytes);
        }
    }

    private Target takeOver(SinkState sink, String stream) throws SinkDownException {
        try {
            return new Target(
                    new StreamWriter(pipeline.name(), sink.sink(), stream, sink.metrics()),
                    sink.sink().commitAge());
        } catch (IOException e) {
            throw new SinkDownException(sink.name(), e);
        }
    }

    /** Cuts the batch where a sink's position lies. */
    private void accept(RecordBatch batch) throws IOException {
        for (int from = 0, to; from < batch.size(); from = to) {
            long toNextPosition = targets.stream()
                    .mapToLong(target -> target.committedRecords() - read.records())
                    .filter(ahead -> ahead > 0)
                    .min()
                    .orElse(batch.size());
            to = (int) Math.min(batch.size(), from + toNextPosition);
            process(batch.slice(from, to));
            for (Target target : targets) {
                if (target.committedRecords() == read.records() && target.writer.position() != read.value()) {
                    throw changed();
                }
            }
        }
        for (Target target : targets) {
            target.writer.maintain();
        }
        if (isVerified()) {
            commit(target -> target.writer.wantsCommit() || target.commitDue.hasPassed());
        }
        recordBytes += batch.size() + batch.end(batch.size() - 1) - (long) batch.start(0);
        long fileBytes = Math.max(reportedBytes, (long) (file.size() * content.progress(recordBytes)));
        counts.advance(fileBytes - reportedBytes);
        reportedBytes = fileBytes;
    }

    private void process(RecordBatch records) throws IOException {
        receiving = targets.stream()
                .filter(target -> target.committedRecords() <= read.records())
                .toList();
        // A header gives later records their meaning, so such a parser must see all that came before.
        if (!receiving.isEmpty() || pipeline.definition().parser().hasHeader()) {
            processor.accept(records);
            processor.flush();
        }
        if (receiving.isEmpty()) {
            loadedBefore += records.size();
            Stream.of(Outcome.values())
                    .forEach(outcome ->
                            outcomesBefore.put(outcome, processor.tally().records(outcome)));
        }
        read.pass(records);
    }

    private void write(ParsedBatch batch) throws IOException {
        for (DeadLetter letter : receiving.isEmpty() ? List.<DeadLetter>of() : batch.deadLetters()) {
            if (pipeline.stopsOnReject() && pipeline.isRejection(letter)) {
                throw new IOException(describe(letter) + ". The pipeline has on-reject: stop; mend it and load again.");
            } else if (!hasNotedProblem) {
                hasNotedProblem = true;
                counts.noteProblem(file.location() + ": " + describe(letter));
            }
        }
        for (Target target : receiving) {
            target.writer.append(batch);
        }
    }

    private static String describe(DeadLetter letter) {
        return "line " + letter.line() + ", " + letter.reason().code() + ": " + letter.message();
    }

    private boolean isVerified() {
        return targets.stream().allMatch(target -> target.committedRecords() <= read.records());
    }

    private void commit(Predicate<Target> isDue) throws IOException {
        for (Target target : targets) {
            if (target.committedRecords() < read.records() && isDue.test(target)) {
                target.writer.commit(read.value());
                target.commitDue = Deadline.after(target.commitAge);
            }
        }
    }

    private void report(long marginLines) {
        Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);
        for (Outcome outcome : Outcome.values()) {
            outcomes.put(outcome, processor.tally().records(outcome) - outcomesBefore.getOrDefault(outcome, 0L));
        }
        outcomes.merge(Outcome.SKIPPED, loadedBefore == 0 ? marginLines : 0, Long::sum);
        if (!hasNotedProblem && processor.tally().firstWarning() != null) {
            counts.noteProblem(file.location() + ": columns were left unset, first on "
                    + processor.tally().firstWarning());
        }
        counts.finish(outcomes, loadedBefore);
    }

    private static IOException changed() {
        return new IOException(
                "the file has changed since it was loaded (was its last line half written then?), or the pipeline now cuts it into other records, so nothing more of it was stored. Copy the lines that are missing into a new file, and load that.");
    }
}
