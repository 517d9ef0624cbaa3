package io.logmill.pipeline;

import io.logmill.api.BatchHandler;
import io.logmill.api.Fields;
import io.logmill.api.RecordParser;
import io.logmill.api.RecordParser.Result;
import io.logmill.config.PipelineDefinition;
import io.logmill.row.Bytes;
import io.logmill.row.DeadLetter;
import io.logmill.row.Origin;
import io.logmill.row.Reason;
import io.logmill.row.RecordBatch;
import io.logmill.row.RowBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each record of one run its outcome: rows, a dead letter, or a skip. */
public final class RecordProcessor implements BatchHandler<RecordBatch> {
    private static final long BATCH_ROW_BYTES = 2L << 20;

    /** Limits the rows of one record, because with {@code match: all} they can take many times the record's own size. */
    private static final long RECORD_ROW_BYTES = 16L << 20;

    private final Pipeline pipeline;
    private final BatchHandler<ParsedBatch> handler;
    private final RecordParser parser;
    private final Fields fields;
    private final RecordText text;
    private final boolean isBinary;
    private final @Nullable ScriptStage script;
    private final Tally tally;
    private final RowFiller filler;
    private @Nullable Origin currentMessage;

    RecordProcessor(Pipeline pipeline, BatchHandler<ParsedBatch> handler) {
        this.pipeline = pipeline;
        this.handler = handler;
        RowPlan plan = pipeline.plan();
        this.parser = plan.openParser();
        this.fields = new Fields(plan.fieldCount());
        this.isBinary = plan.parser().readsBinary();
        this.text = new RecordText(!isBinary);
        this.tally =
                new Tally(pipeline.patternCount(), pipeline.countedColumns().size(), new FieldWatch(pipeline));
        this.filler = new RowFiller(plan, parser, fields, text, tally);
        this.script = pipeline.openScript(tally, handler);
    }

    /** Sends the rows that are still waiting through the script. */
    public void flush() throws IOException {
        if (script != null) {
            script.flush();
        }
    }

    public Tally tally() {
        return tally;
    }

    @Override
    public void accept(RecordBatch records) throws IOException {
        int record = 0;
        while (record < records.size()) {
            RowBatch rows = new RowBatch(pipeline.plan().schema(), records, records.size() - record);
            List<DeadLetter> deadLetters = new ArrayList<>();
            long byteLimit = filler.bytesWritten() + BATCH_ROW_BYTES;
            String header;
            // A new header line starts a new batch, because a batch remembers only one header for all of its rows.
            do {
                header = process(rows, record++, deadLetters);
            } while (record < records.size()
                    && filler.bytesWritten() < byteLimit
                    && (header == null
                            || (header.equals(parser.headerLine()) && isCurrentMessage(records.source(record)))));
            handler.accept(new ParsedBatch(rows, deadLetters, header));
        }
    }

    private boolean isCurrentMessage(RecordBatch.Source source) {
        return source.origin().isSameMessage(currentMessage);
    }

    /**
     * Processes one record, and returns the header line that applied to it. A record that is itself the first header returns that
     * header.
     */
    private @Nullable String process(RowBatch rows, int record, List<DeadLetter> deadLetters) throws IOException {
        RecordBatch records = rows.records();
        if (!isCurrentMessage(records.source(record))) {
            currentMessage = records.source(record).origin();
            parser.beginMessage(records.source(record).headerLine());
        }
        String header = parser.headerLine();
        int firstRow = rows.size();
        DeadLetterCause cause = parse(rows, record);
        if (cause != null) {
            rows.truncate(firstRow);
            DeadLetter letter = DeadLetter.of(
                    records, record, parser.headerLine(), cause.reason(), cause.message(), cause.column());
            tally.count(pipeline.isRejection(letter) ? Outcome.REJECTED : Outcome.UNMATCHED, letter);
            deadLetters.add(letter);
        }
        String next = parser.headerLine();
        if (next != null && !next.equals(header)) {
            tally.noteHeader(records.index(record), next);
        }
        return header == null ? next : header;
    }

    /** Either counts the record's outcome, or returns why it must become a dead letter. */
    private @Nullable DeadLetterCause parse(RowBatch rows, int record) throws IOException {
        RecordBatch records = rows.records();
        RecordBatch.Defect defect = records.source(record).defect();
        if (defect != null && !defect.equals(RecordBatch.Defect.NO_DATA)) {
            return new DeadLetterCause(defect.reason(), defect.message(), null);
        }
        if (records.isOversized(record)) {
            return new DeadLetterCause(
                    Reason.RECORD_TOO_LARGE,
                    "the record has " + records.raw(record).size() + " bytes, and logmill.limits.record-size allows "
                            + pipeline.maxRecordBytes(),
                    null);
        }
        if (Bytes.isBlank(records.data(), records.start(record), records.end(record))
                && (defect != null || !pipeline.takesBlank(records.end(record) - records.start(record)))) {
            tally.count(Outcome.SKIPPED, 0);
            return null;
        }
        if (!text.load(records, record) && !isBinary) {
            tally.countInvalidText();
            if (pipeline.definition().invalidText() == PipelineDefinition.InvalidText.REJECT) {
                return new DeadLetterCause(
                        Reason.INVALID_ENCODING,
                        "the record is not valid " + records.source(record).charset()
                                + "; set charset to what the sender writes",
                        null);
            }
        }
        Result result = isBinary
                ? parser.parse(records.data(), records.start(record), records.end(record), fields)
                : parser.parse(text.bytes(), text.start(), text.end(), fields);
        return switch (result) {
            case ROW -> addRows(rows, record);
            case NONE -> handleUnmatched(rows, record);
            case LIMIT -> new DeadLetterCause(Reason.MATCH_LIMIT, parser.explain(), null);
            case SKIPPED -> {
                tally.count(Outcome.SKIPPED, 0);
                yield null;
            }
        };
    }

    private @Nullable DeadLetterCause addRows(RowBatch rows, int record) throws IOException {
        int firstRow = rows.size();
        tally.countMatch(parser.matchedPattern());
        tally.fields().observe(fields);
        long byteLimit = filler.bytesWritten() + RECORD_ROW_BYTES;
        int matches = 0;
        Result result = Result.ROW;
        while (result == Result.ROW) {
            if (filler.bytesWritten() > byteLimit) {
                return new DeadLetterCause(
                        Reason.RECORD_TOO_LARGE,
                        "the record gives more than " + (RECORD_ROW_BYTES >> 20) + " MB of rows",
                        null);
            }
            DeadLetterCause cause = filler.addRow(rows, record, matches++);
            if (cause != null) {
                return cause;
            }
            result = parser.nextRow(fields);
        }
        if (result == Result.LIMIT) {
            return new DeadLetterCause(Reason.MATCH_LIMIT, parser.explain(), null);
        }
        count(Outcome.MATCHED, rows, firstRow, record);
        return null;
    }

    /** Counts a record's outcome. With a script, counting is put off until the script has run, because only then is the outcome known. */
    private void count(Outcome outcome, RowBatch rows, int firstRow, int record) throws IOException {
        if (rows.size() == firstRow) {
            tally.count(Outcome.SKIPPED, 0);
        } else if (script == null) {
            tally.count(outcome, rows.size() - firstRow);
        } else {
            script.take(rows, record, parser.headerLine(), outcome);
        }
    }

    private @Nullable DeadLetterCause handleUnmatched(RowBatch rows, int record) throws IOException {
        int firstRow = rows.size();
        return switch (pipeline.unmatchedPolicy()) {
            case REJECT, WARN -> new DeadLetterCause(Reason.UNMATCHED_ROW, parser.explain() + text.hint(), null);
            case IGNORE -> {
                tally.count(Outcome.UNMATCHED, 0);
                yield null;
            }
            case NULL_ROW -> {
                DeadLetterCause cause = filler.addNullRow(rows, record);
                if (cause == null) {
                    count(Outcome.UNMATCHED, rows, firstRow, record);
                }
                yield cause;
            }
        };
    }
}
