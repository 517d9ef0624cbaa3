package io.logmill.pipeline;

import io.logmill.api.BatchHandler;
import io.logmill.api.Parser;
import io.logmill.config.ColumnDefinition;
import io.logmill.config.Metadata;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.Policies;
import io.logmill.config.TransformDefinition;
import io.logmill.parse.Parsers;
import io.logmill.parse.framing.Framer;
import io.logmill.row.Conversion;
import io.logmill.row.DataType;
import io.logmill.row.DeadLetter;
import io.logmill.row.Message;
import io.logmill.row.Reason;
import io.logmill.row.RecordBatch;
import io.logmill.row.Schema;
import io.logmill.transform.Script;
import io.logmill.transform.WireFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A compiled pipeline. It is immutable, and any number of threads may run it at once. */
public final class Pipeline {
    private final PipelineDefinition definition;
    private final Parser parser;
    private final Framer framer;
    private final int maxRecordBytes;
    private final boolean keepsUnmatched;
    private final RowPlan parsed;
    private final RowPlan stored;
    private final List<ColumnDefinition> shown;
    private final Schema shownSchema;
    private final @Nullable Script script;
    private final List<String> warnings = new ArrayList<>();
    private final Set<String> headersInUse = new HashSet<>();

    /**
     * Compiles a definition.
     *
     * @param columns the columns that the sinks get, taken from the definition or from a table; empty to take each of the
     *     parser's fields as a string
     * @throws ConfigException if a pattern is wrong or nothing feeds a column
     */
    public Pipeline(PipelineDefinition definition, List<ColumnDefinition> columns, int maxRecordBytes) {
        this(definition, definition.transform() == null ? columns : definition.columns(), columns, maxRecordBytes);
    }

    private Pipeline(
            PipelineDefinition definition,
            List<ColumnDefinition> columns,
            List<ColumnDefinition> printed,
            int maxRecordBytes) {
        TransformDefinition transform = definition.transform();
        this.definition = definition;
        this.parser = Parsers.create(definition.parser());
        this.maxRecordBytes = maxRecordBytes;
        this.keepsUnmatched = false;
        this.parsed = new RowPlan(
                definition,
                parser,
                columns.isEmpty()
                        ? DefaultColumns.of(definition, parser)
                        : DefaultColumns.expand(columns, definition, parser),
                0);
        this.stored = transform == null
                ? parsed
                : new RowPlan(
                        definition.forScriptOutput(),
                        new WireFormat(),
                        printed,
                        parsed.schema().size());
        this.shown = stored.columns();
        this.shownSchema = stored.schema();
        this.script = transform == null ? null : new Script(definition.name(), transform);
        countedColumns().stream()
                .map(ColumnDefinition::metadata)
                .filter(metadata -> metadata != null && !metadata.header().isEmpty())
                .forEach(metadata -> headersInUse.add(metadata.header()));
        if (definition.framing().acrossRequests()) {
            headersInUse.addAll(Framer.writerHeaders());
        }
        warnings.addAll(definition.warnings());
        warnings.addAll(parsed.warnings());
        if (definition.framing().multiline() != null) {
            warnings.addAll(Parsers.firstLineWarnings(definition.parser()));
        }
        definition.sinks().forEach(sink -> warnings.addAll(sink.warnings()));
        this.framer = new Framer(definition, parser, headersInUse, maxRecordBytes);
    }

    private Pipeline(Pipeline whole, List<ColumnDefinition> shown, boolean keepsUnmatched) {
        this.keepsUnmatched = keepsUnmatched;
        this.definition = whole.definition;
        this.parser = whole.parser;
        this.framer = whole.framer;
        this.maxRecordBytes = whole.maxRecordBytes;
        this.parsed = whole.parsed;
        this.stored = whole.stored;
        this.script = whole.script;
        this.shown = shown;
        this.shownSchema =
                new Schema(shown.stream().map(ColumnDefinition::column).toList());
    }

    /**
     * Returns a pipeline that describes the rows as one sink gets them from its {@link RowSelection}. The result must not be used
     * for parsing.
     */
    public Pipeline seenBy(String sink) {
        return definition.selections().containsKey(sink)
                ? new Pipeline(this, definition.columnsFor(sink, stored.columns()), keepsUnmatched)
                : this;
    }

    /**
     * Returns this pipeline for a replay. There a dead letter that still fits no pattern is kept, even under
     * {@code unmatched-row: ignore}.
     */
    public Pipeline forReplay() {
        return new Pipeline(this, shown, true);
    }

    Policies.Unmatched unmatchedPolicy() {
        Policies.Unmatched policy = definition.policies().unmatchedRow();
        return keepsUnmatched && policy == Policies.Unmatched.IGNORE ? Policies.Unmatched.WARN : policy;
    }

    /** Returns a pipeline that reads its input as {@code other} says, but gives the sinks the same columns as this one. */
    public Pipeline reading(PipelineDefinition other, List<ColumnDefinition> columns) {
        return new Pipeline(other, columns, columns(), maxRecordBytes);
    }

    /**
     * Parses messages, in order, into batches of bounded size.
     *
     * @throws MalformedMessageException if a JSON message is not what it should be
     */
    public Tally process(List<Message> messages, BatchHandler<ParsedBatch> handler) throws IOException {
        RecordProcessor processor = new RecordProcessor(this, handler);
        framer.frame(messages, processor);
        processor.flush();
        return processor.tally();
    }

    /** Returns a processor for the records from {@link #frame}, for a caller that looks at them before they are parsed. */
    public RecordProcessor processor(BatchHandler<ParsedBatch> handler) {
        return new RecordProcessor(this, handler);
    }

    /** Whether a dead letter counts as a rejection. It does not if its record fitted no pattern and the policy only warns of that. */
    public boolean isRejection(DeadLetter letter) {
        return letter.reason() != Reason.UNMATCHED_ROW || unmatchedPolicy() != Policies.Unmatched.WARN;
    }

    /** Cuts a message into records without parsing them. */
    public void frame(Message message, BatchHandler<RecordBatch> handler) throws IOException {
        framer.frame(List.of(message), handler);
    }

    public Framer framer() {
        return framer;
    }

    /** Returns a copy of this pipeline that also refuses records longer than {@code bytes}. */
    public Pipeline withRecordLimit(int bytes) {
        return bytes >= maxRecordBytes ? this : new Pipeline(definition, parsedColumns(), columns(), bytes);
    }

    /**
     * Writes an offset that became known after parsing into the batch's {@code meta.offset} columns.
     *
     * @return false if the message must be parsed again, because such a column is not int64 or an expression or script may have
     *     used its value
     */
    public boolean fillOffset(ParsedBatch batch, long offset) {
        List<ColumnDefinition> columns = countedColumns();
        for (int i = 0; i < columns.size(); i++) {
            Metadata metadata = columns.get(i).metadata();
            if (metadata != null && metadata.kind() == Metadata.Kind.OFFSET) {
                if (columns.get(i).column().type().kind() != DataType.Kind.INT64
                        || script != null
                        || parsed.hasExpressions()) {
                    return false;
                }
                batch.rows().vector(i).fill(offset);
            }
        }
        return true;
    }

    public String name() {
        return definition.name();
    }

    public PipelineDefinition definition() {
        return definition;
    }

    /** The schema of the rows that the sinks get. */
    public Schema schema() {
        return shownSchema;
    }

    public List<ColumnDefinition> columns() {
        return shown;
    }

    /** Whether a column, or a field that the pipeline reads, has this name in any letter case. */
    public boolean mayRead(String name) {
        return parsed.schema().indexOf(name) >= 0 || parsed.fieldNames().anyMatch(name::equalsIgnoreCase);
    }

    /** The columns that the parser fills. If the pipeline has a script, these are the script's input. */
    public List<ColumnDefinition> parsedColumns() {
        return parsed.columns();
    }

    /** The columns whose bad values a {@link Tally} counts, in the order of its counters. */
    public List<ColumnDefinition> countedColumns() {
        return script == null
                ? columns()
                : Stream.concat(parsedColumns().stream(), columns().stream()).toList();
    }

    public int patternCount() {
        return parser.patternCount();
    }

    /** Names the regex engine that runs each pattern. */
    public List<String> engines() {
        return parser.engines();
    }

    /** Whether a refused record stops its batch or partition instead of becoming a dead letter. */
    public boolean stopsOnReject() {
        return definition.policies().onReject() == Policies.OnReject.STOP;
    }

    /** The headers that columns or the framing read, in lower case. No other header is stored. */
    public Set<String> headersInUse() {
        return Collections.unmodifiableSet(headersInUse);
    }

    /** The warnings from compiling the pipeline, which the user should see once. */
    public List<String> warnings() {
        return Collections.unmodifiableList(warnings);
    }

    /**
     * Whether a blank record is parsed instead of skipped. Under the Flume, Hive and Sqoop dialects it always is, because those
     * tools do not skip blank lines.
     */
    boolean takesBlank(int length) {
        return definition.conversion().dialect() != Conversion.Dialect.LOGMILL
                || parser.readsBinary()
                || parser.takesBlank(length, parsed.fieldCount());
    }

    RowPlan plan() {
        return parsed;
    }

    @Nullable
    ScriptStage openScript(Tally tally, BatchHandler<ParsedBatch> handler) {
        return script == null ? null : new ScriptStage(script, stored, tally, handler);
    }

    int maxRecordBytes() {
        return maxRecordBytes;
    }
}
