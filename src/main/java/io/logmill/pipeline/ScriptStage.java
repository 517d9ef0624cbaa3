package io.logmill.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.api.BatchHandler;
import io.logmill.api.Fields;
import io.logmill.api.RecordEnds;
import io.logmill.api.RecordParser;
import io.logmill.config.sink.SinkDefinition;
import io.logmill.row.Bytes;
import io.logmill.row.DeadLetter;
import io.logmill.row.Origin;
import io.logmill.row.Reason;
import io.logmill.row.RecordBatch;
import io.logmill.row.RowBatch;
import io.logmill.transform.Script;
import io.logmill.transform.WireFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pipes the rows of one run through the pipeline's script, a batch at a time. Either all that the script printed for a
 * batch becomes rows, or each record of the batch becomes a dead letter.
 */
final class ScriptStage {
    private static final int BATCH_BYTES = 512 * 1024;
    private static final int BATCH_RECORDS = 10_000;
    private static final long MAX_ROW_BYTES = 2L * Script.MAX_OUTPUT_BYTES;
    private static final int MAX_LINES = 500_000;

    private final Script script;
    private final RowPlan output;
    private final boolean keepsMessagesApart;
    private final Tally tally;
    private final BatchHandler<ParsedBatch> handler;
    private final ByteArrayOutputStream input = new ByteArrayOutputStream();
    private final List<Waiting> waiting = new ArrayList<>();
    private @Nullable String hang;

    private record Waiting(
            RecordBatch records, int record, @Nullable String header, Outcome outcome) {
        Origin origin() {
            return records.source(record).origin();
        }
    }

    ScriptStage(Script script, RowPlan output, Tally tally, BatchHandler<ParsedBatch> handler) {
        this.script = script;
        this.output = output;
        // A row's identity comes from its batch. If a sink uses that identity as its key, a replay must form the same
        // batches however the messages are polled, so messages are not mixed.
        this.keepsMessagesApart = output.definition().sinks().stream().anyMatch(SinkDefinition::mayKeyByIdentity);
        this.tally = tally;
        this.handler = handler;
    }

    /** Takes all rows of the batch, which must come from a single record. */
    void take(RowBatch rows, int record, @Nullable String header, Outcome outcome) throws IOException {
        Waiting next = new Waiting(rows.records(), record, header, outcome);
        if (input.size() >= BATCH_BYTES
                || waiting.size() == BATCH_RECORDS
                || (keepsMessagesApart
                        && !waiting.isEmpty()
                        && !next.origin().isSameMessage(waiting.get(0).origin()))) {
            run();
        }
        waiting.add(next);
        for (int row = 0; row < rows.size(); row++) {
            WireFormat.write(rows, row, input);
        }
        rows.truncate(0);
    }

    void flush() throws IOException {
        run();
        hang = null;
    }

    private void run() throws IOException {
        if (waiting.isEmpty()) {
            return;
        }
        try {
            if (hang == null) {
                accept(script.run(input.toByteArray()));
            } else {
                refuse(new DeadLetterCause(Reason.TRANSFORM_FAILED, hang, null));
            }
        } catch (Script.FailedException e) {
            // After a hang, the request's other batches skip the script. Each might hang too, and the sender is
            // waiting.
            hang = e.hung() ? "the script was not run, because it hung on an earlier batch of the same request" : null;
            refuse(new DeadLetterCause(Reason.TRANSFORM_FAILED, String.valueOf(e.getMessage()), null));
        }
        waiting.clear();
        input.reset();
    }

    private RecordBatch linesOf(byte[] printed) {
        Waiting first = waiting.get(0);
        // The script's lines are marked as fragments, so that a replay does not parse one that a sink has refused.
        RecordBatch.Source source =
                new RecordBatch.Source(first.origin(), UTF_8, false, null, RecordBatch.Defect.FRAGMENT);
        RecordBatch lines = new RecordBatch(printed);
        for (int start = 0, end; start < printed.length && lines.size() <= MAX_LINES; start = end + 1) {
            int lineBreak = Bytes.indexOf(printed, start, printed.length, (byte) '\n');
            end = lineBreak < 0 ? printed.length : lineBreak;
            lines.add(
                    source,
                    start,
                    RecordEnds.AT_EVERY_LINE.trim(printed, start, end),
                    first.records().index(first.record()),
                    first.records().line(first.record()));
        }
        return lines;
    }

    private void accept(byte[] printed) throws IOException {
        RecordBatch lines = linesOf(printed);
        RowBatch rows = new RowBatch(output.schema(), lines, waiting.size());
        RecordParser parser = output.openParser();
        Fields fields = new Fields(output.fieldCount());
        RecordText text = new RecordText(false);
        RowFiller filler = new RowFiller(output, parser, fields, text, tally);
        for (int line = 0; line < lines.size(); line++) {
            text.load(lines, line);
            parser.parse(text.bytes(), text.start(), text.end(), fields);
            DeadLetterCause cause = filler.bytesWritten() > MAX_ROW_BYTES || line == MAX_LINES
                    ? new DeadLetterCause(
                            Reason.TRANSFORM_FAILED,
                            "it makes more than " + (MAX_ROW_BYTES >> 20) + " MB or " + MAX_LINES
                                    + " rows for one batch",
                            null)
                    : filler.addRow(rows, line, line);
            if (cause != null) {
                refuse(new DeadLetterCause(
                        Reason.TRANSFORM_FAILED,
                        "in line " + (line + 1) + " of the script's output, " + cause.message(),
                        cause.column()));
                return;
            }
        }
        waiting.forEach(record -> tally.count(record.outcome(), 0));
        tally.countRows(rows.size());
        handler.accept(new ParsedBatch(rows, List.of(), null));
    }

    private void refuse(DeadLetterCause why) throws IOException {
        for (int from = 0, to = 0; from < waiting.size(); from = to) {
            RecordBatch records = waiting.get(from).records();
            List<DeadLetter> letters = new ArrayList<>();
            for (; to < waiting.size() && waiting.get(to).records().equals(records); to++) {
                letters.add(DeadLetter.of(
                        records,
                        waiting.get(to).record(),
                        waiting.get(to).header(),
                        why.reason(),
                        why.message(),
                        why.column()));
            }
            letters.forEach(letter -> tally.count(Outcome.REJECTED, letter));
            handler.accept(new ParsedBatch(new RowBatch(output.schema(), records, 0), letters, null));
        }
    }
}
