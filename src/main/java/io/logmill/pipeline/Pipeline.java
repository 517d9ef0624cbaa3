package io.logmill.pipeline;

import io.logmill.api.BatchHandler;
import io.logmill.api.FieldReference;
import io.logmill.api.Parser;
import io.logmill.api.RecordParser;
import io.logmill.config.ColumnDefinition;
import io.logmill.config.Metadata;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.Policies;
import io.logmill.parse.Framer;
import io.logmill.parse.Parsers;
import io.logmill.row.Conversion;
import io.logmill.row.DataType;
import io.logmill.row.DeadLetter;
import io.logmill.row.Excerpt;
import io.logmill.row.Message;
import io.logmill.row.Reason;
import io.logmill.row.RecordBatch;
import io.logmill.row.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A compiled pipeline. It is immutable, and any number of threads may run it at once. */
public final class Pipeline {
    private final PipelineDefinition definition;
    private final Parser parser;
    private final Framer framer;
    private final int maxRecordBytes;
    private final List<ColumnDefinition> columns;
    private final Schema schema;
    private final List<FieldReference> fields = new ArrayList<>();
    private final int[][] fieldsOfColumn;
    private final Supplier<RecordParser> recordParsers;
    private final List<String> warnings = new ArrayList<>();
    private final Set<String> headersInUse = new HashSet<>();

    /**
     * Compiles a definition.
     *
     * @param columns the definition's own or a table's; empty to take each of the parser's fields as a string
     * @throws ConfigException if a pattern is wrong or nothing feeds a column
     */
    public Pipeline(PipelineDefinition definition, List<ColumnDefinition> columns, int maxRecordBytes) {
        this.definition = definition;
        this.parser = Parsers.create(definition.parser());

        this.maxRecordBytes = maxRecordBytes;
        this.columns = columns.isEmpty() ? DefaultColumns.of(definition, parser) : List.copyOf(columns);
        this.schema =
                new Schema(this.columns.stream().map(ColumnDefinition::column).toList());
        this.fieldsOfColumn = new int[schema.size()][];
        int position = 0;
        for (int i = 0; i < schema.size(); i++) {
            ColumnDefinition column = this.columns.get(i);
            Metadata metadata = column.metadata();
            fieldsOfColumn[i] = metadata == null ? bind(column, ++position) : new int[0];
            if (metadata != null && metadata.kind() == Metadata.Kind.HEADER) {
                headersInUse.add(metadata.header());
            }
        }
        definition.fileSinks().forEach(sink -> warnings.addAll(sink.warnings()));
        this.recordParsers = parser.bind(fields);
        this.framer = new Framer(definition, parser.recordEnds(), headersInUse, maxRecordBytes);
    }

    /** Returns the places of the column's fields; none if nothing feeds it and the policy allows that. */
    private int[] bind(ColumnDefinition column, int position) {
        List<FieldReference> wanted = column.fields().stream()
                .map(name -> new FieldReference(
                        name,
                        column.from().isEmpty() ? position : 0,
                        column.column().type().isText()))
                .toList();
        for (FieldReference field : wanted) {
            if (!parser.maySupply(field)) {
                reportUnfed(column, field);
                return new int[0];
            }
        }
        fields.addAll(wanted);
        return IntStream.range(fields.size() - wanted.size(), fields.size()).toArray();
    }

    private void reportUnfed(ColumnDefinition column, FieldReference field) {
        String name = column.column().name();
        String problem = "nothing feeds the column '" + name + "': the parser has no field "
                + Excerpt.quote(field.name())
                + (parser.fieldNames().isEmpty() ? "" : ", only " + String.join(", ", parser.fieldNames())) + ". ";
        if (column.column().required()) {
            throw column.location()
                    .error(problem + "It is required or part of a Kudu key, so add a group for it or set its 'from'.");
        }
        Policies.Action policy = definition.policies().missingColumn();
        if (policy == Policies.Action.REJECT) {
            throw column.location()
                    .error(
                            problem
                                    + "Add a group for it, set its 'from', or leave it unset with policies: {missing-column: warn}.");
        }
        if (policy == Policies.Action.WARN) {
            warnings.add(column.location() + ": " + problem + "It stays unset.");
        }
    }

    /**
     * Parses messages, in order, into batches of bounded size.
     *
     * @throws MalformedMessageException if a JSON message is not what it should be
     */
    public Tally process(List<Message> messages, BatchHandler<ParsedBatch> handler) throws IOException {
        RecordProcessor processor = new RecordProcessor(this, handler);
        framer.frame(messages, processor);
        return processor.tally();
    }

    /** Parses what {@link #frame} gives, for a caller that looks at the records first. */
    public RecordProcessor processor(BatchHandler<ParsedBatch> handler) {
        return new RecordProcessor(this, handler);
    }

    /** False for a record that fitted no pattern and was only warned of. */
    public boolean isRejection(DeadLetter letter) {
        return letter.reason() != Reason.UNMATCHED_ROW
                || definition.policies().unmatchedRow() != Policies.Unmatched.WARN;
    }

    /** Cuts a message into records without parsing them. */
    public void frame(Message message, BatchHandler<RecordBatch> handler) throws IOException {
        framer.frame(List.of(message), handler);
    }

    /** See {@link Framer#beginsRecord}. */
    public Predicate<Message> beginsRecord() {
        return framer.beginsRecord();
    }

    /** The same pipeline, refusing the records that are longer than this too. */
    public Pipeline withRecordLimit(int bytes) {
        return bytes >= maxRecordBytes ? this : new Pipeline(definition, columns, bytes);
    }

    /**
     * Writes an offset that became known after parsing into the batch's {@code meta.offset} columns.
     *
     * @return false if one of them has a type other than int64, so that the message must be parsed again
     */
    public boolean fillOffset(ParsedBatch batch, long offset) {
        for (int i = 0; i < columns.size(); i++) {
            Metadata metadata = columns.get(i).metadata();
            if (metadata != null && metadata.kind() == Metadata.Kind.OFFSET) {
                if (schema.column(i).type().kind() != DataType.Kind.INT64) {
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

    public Schema schema() {
        return schema;
    }

    public List<ColumnDefinition> columns() {
        return columns;
    }

    public int patternCount() {
        return parser.patternCount();
    }

    /** For each pattern, what runs it. */
    public List<String> engines() {
        return parser.engines();
    }

    /** Whether a refused record stops its batch or partition instead of becoming a dead letter. */
    public boolean stopsOnReject() {
        return definition.policies().onReject() == Policies.OnReject.STOP;
    }

    /** The headers that columns read, in lower case. No other header is stored. */
    public Set<String> headersInUse() {
        return Collections.unmodifiableSet(headersInUse);
    }

    /** What compiling found that the user should hear of once. */
    public List<String> warnings() {
        return Collections.unmodifiableList(warnings);
    }

    /** The tools that the dialects follow skip no line. */
    boolean takesBlank(int length) {
        return definition.conversion().dialect() != Conversion.Dialect.LOGMILL
                || parser.takesBlank(length, fields.size());
    }

    Parser parser() {
        return parser;
    }

    List<FieldReference> fields() {
        return fields;
    }

    int[] fieldsOfColumn(int column) {
        return fieldsOfColumn[column];
    }

    RecordParser openParser() {
        return recordParsers.get();
    }

    public int maxRecordBytes() {
        return maxRecordBytes;
    }
}
