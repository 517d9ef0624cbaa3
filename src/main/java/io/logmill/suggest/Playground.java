package io.logmill.suggest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.api.FieldReference;
import io.logmill.api.Fields;
import io.logmill.api.Parser;
import io.logmill.api.RecordParser;
import io.logmill.config.ParserDefinition;
import io.logmill.config.ParsingPart;
import io.logmill.config.PipelineDefinition;
import io.logmill.parse.Parsers;
import io.logmill.pipeline.Outcome;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.RecordProcessor;
import io.logmill.row.DeadLetter;
import io.logmill.row.Message;
import io.logmill.row.Micros;
import io.logmill.row.Origin;
import io.logmill.row.Payload;
import io.logmill.row.Reason;
import io.logmill.row.RecordBatch;
import io.logmill.row.RowBatch;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries the parsing part of a pipeline on a few lines. It runs no expression, script or plug-in, and stores nothing. */
public final class Playground {
    public static final int MAX_BYTES = 128 * 1024;

    private static final int MAX_RECORDS = 200;
    private static final int MAX_ROWS = 500;
    private static final int MAX_RECORD_BYTES = 32 * 1024;
    private static final Duration MAX_TIME = Duration.ofSeconds(2);
    private static final Pattern STOP = Pattern.compile("^[^']*?(?:stopped at|reading up to) character (\\d+)");

    private final Pipeline pipeline;
    private final List<String> names;
    private final RecordParser highlighter;
    private final List<Line> lines = new ArrayList<>();
    private final List<List<@Nullable String>> rows = new ArrayList<>();
    private final RecordProcessor processor;
    private final long deadline = System.nanoTime() + MAX_TIME.toNanos();
    private @Nullable DeadLetter letter;
    private boolean truncated;

    /** Where a field lies in its line, in UTF-16 units. */
    public record Span(String name, int start, int end) {}

    /** With {@code stoppedAt}, a pattern got that far, in UTF-16 units. */
    public record Line(
            long line,
            String text,
            String outcome,
            List<Span> fields,
            @Nullable String reason,
            @Nullable String message,
            @Nullable Integer stoppedAt) {}

    public record Header(String name, String type) {}

    /** {@code leftOut} names the computed columns, and {@code truncated} says that a limit was reached. */
    public record Result(
            List<Header> columns,
            List<String> leftOut,
            List<Line> lines,
            List<List<@Nullable String>> rows,
            boolean truncated) {}

    private Playground(PipelineDefinition definition) {
        this.pipeline = new Pipeline(
                definition,
                definition.columns().stream()
                        .filter(column -> column.expr() == null)
                        .toList(),
                MAX_RECORD_BYTES);
        Parser parser = Parsers.create(definition.parser());
        this.names = parser.fieldNames();
        this.highlighter = parser.bind(names.stream()
                        .map(name -> new FieldReference(name, 0, true))
                        .toList())
                .get();
        this.processor = pipeline.processor(this::collect);
    }

    /** Throws {@link ConfigException} if the pipeline is wrong. */
    public static Result run(String parsing, String text) throws IOException {
        PipelineDefinition definition = ParsingPart.load(parsing);
        Playground playground = new Playground(definition);
        if (!text.isEmpty()) {
            playground.pipeline.frame(
                    new Message(
                            new Origin("playground", 0, Micros.of(Instant.now()), null, Map.of()),
                            Payload.of(text.getBytes(UTF_8)),
                            Message.Format.TEXT,
                            UTF_8),
                    playground::tryEach);
        }
        return new Result(
                playground.pipeline.schema().columns().stream()
                        .map(column -> new Header(column.name(), column.type().toString()))
                        .toList(),
                definition.columns().stream()
                        .filter(column -> column.expr() != null)
                        .map(column -> column.column().name())
                        .toList(),
                playground.lines,
                playground.rows,
                playground.truncated);
    }

    private void tryEach(RecordBatch records) throws IOException {
        for (int record = 0; record < records.size(); record++) {
            if (lines.size() == MAX_RECORDS || System.nanoTime() - deadline > 0) {
                truncated = true;
                return;
            }
            Map<Outcome, Long> before = new EnumMap<>(Outcome.class);
            Stream.of(Outcome.values())
                    .forEach(outcome -> before.put(outcome, processor.tally().records(outcome)));
            letter = null;
            processor.accept(records.slice(record, record + 1));
            before.entrySet()
                    .removeIf(count -> count.getValue() == processor.tally().records(count.getKey()));
            lines.add(describe(records, record, before.keySet().iterator().next()));
        }
    }

    private void collect(ParsedBatch batch) {
        batch.deadLetters().forEach(refused -> letter = refused);
        RowBatch parsed = batch.rows();
        for (int row = 0; row < parsed.size() && rows.size() < MAX_ROWS; row++) {
            rows.add(parsed.texts(row));
        }
        truncated |= rows.size() == MAX_ROWS;
    }

    private Line describe(RecordBatch records, int record, Outcome outcome) throws IOException {
        byte[] bytes = records.raw(record).toArray();
        String text = new String(bytes, UTF_8);
        String code = outcome.code();
        DeadLetter refused = letter;
        if (refused == null) {
            return new Line(
                    records.line(record),
                    text,
                    code,
                    outcome == Outcome.MATCHED ? spansOf(bytes) : List.of(),
                    null,
                    null,
                    null);
        }
        Matcher stop = STOP.matcher(refused.message());
        boolean hasStop = refused.reason() == Reason.UNMATCHED_ROW
                && pipeline.definition().parser() instanceof ParserDefinition.Patterns
                && stop.find();
        return new Line(
                records.line(record),
                text,
                code,
                refused.column() == null ? List.of() : spansOf(bytes),
                refused.reason().code(),
                refused.message(),
                hasStop ? text.offsetByCodePoints(0, Integer.parseInt(stop.group(1)) - 1) : null);
    }

    /** A parser that copies its values, as for JSON, gives none. */
    private List<Span> spansOf(byte[] record) {
        List<Span> spans = new ArrayList<>();
        Fields fields = new Fields(names.size());
        RecordParser.Result result =
                names.isEmpty() ? RecordParser.Result.NONE : highlighter.parse(record, 0, record.length, fields);
        for (;
                result == RecordParser.Result.ROW && fields.text() == record && spans.size() < MAX_ROWS;
                result = highlighter.nextRow(fields)) {
            for (int field = 0; field < names.size(); field++) {
                if (fields.hasText(field)) {
                    spans.add(new Span(
                            names.get(field),
                            new String(record, 0, fields.start(field), UTF_8).length(),
                            new String(record, 0, fields.end(field), UTF_8).length()));
                }
            }
        }
        return spans;
    }
}
