package io.logmill.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.api.FieldReference;
import io.logmill.api.Fields;
import io.logmill.api.Parser;
import io.logmill.api.RecordEnds;
import io.logmill.api.RecordParser;
import io.logmill.api.RecordParser.Result;
import io.logmill.row.Bytes;
import io.logmill.row.Excerpt;
import io.logmill.row.Payload;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Wraps a plug-in's parser, so that an exception from it costs only one record and it cannot put invalid text into a column. */
record GuardedParser(Parser plugin) implements Parser {
    @Override
    public List<String> fieldNames() {
        return plugin.fieldNames();
    }

    @Override
    public boolean maySupply(FieldReference field) {
        return field.use() != FieldReference.Use.REST && plugin.maySupply(field);
    }

    @Override
    public boolean readsBinary() {
        return plugin.readsBinary();
    }

    @Override
    public boolean readsEmptyAsNull() {
        return plugin.readsEmptyAsNull();
    }

    @Override
    public boolean takesBlank(int length, int fieldCount) {
        return plugin.takesBlank(length, fieldCount);
    }

    @Override
    public RecordEnds recordEnds() {
        return plugin.recordEnds();
    }

    @Override
    public Supplier<RecordParser> bind(List<FieldReference> fields) {
        Supplier<RecordParser> parsers = plugin.bind(List.copyOf(fields));
        return () -> new Session(parsers.get(), fields);
    }

    private static final class Session implements RecordParser {
        private final RecordParser parser;
        private final List<FieldReference> wanted;
        private @Nullable String failure;

        Session(RecordParser parser, List<FieldReference> wanted) {
            this.parser = parser;
            this.wanted = wanted;
        }

        @Override
        public void beginMessage(@Nullable String headerLine) {
            parser.beginMessage(headerLine);
        }

        @Override
        public Result parse(byte[] text, int start, int end, Fields fields) {
            return guard(() -> parser.parse(text, start, end, fields), fields, Result.NONE);
        }

        @Override
        public Result nextRow(Fields fields) {
            // NONE would keep the rows so far, and lose the rest.
            return guard(() -> parser.nextRow(fields), fields, Result.LIMIT);
        }

        private Result guard(Supplier<Result> step, Fields fields, Result ifFailed) {
            failure = null;
            try {
                Result result = step.get();
                for (int field = 0; result == Result.ROW && field < wanted.size(); field++) {
                    if ((wanted.get(field).isText() || wanted.get(field).isCollection())
                            && fields.hasText(field)
                            && !Bytes.isAscii(fields.text(), fields.start(field), fields.end(field))
                            && !Payload.of(fields.text(), fields.start(field), fields.end(field))
                                    .isTextIn(UTF_8)) {
                        failure = "the parser's field " + wanted.get(field).name()
                                + " is not UTF-8; read it into a binary column";
                    }
                }
                return failure == null ? result : ifFailed;
            } catch (Exception | StackOverflowError | LinkageError e) {
                failure = "the parser failed with " + Excerpt.of(e.toString(), 300);
                return ifFailed;
            }
        }

        @Override
        public String explain() {
            return failure == null ? Excerpt.of(String.valueOf(parser.explain()), 500) : failure;
        }

        @Override
        public String explainMissing(int field) {
            return parser.explainMissing(field);
        }

        @Override
        public @Nullable String headerLine() {
            return parser.headerLine();
        }
    }
}
