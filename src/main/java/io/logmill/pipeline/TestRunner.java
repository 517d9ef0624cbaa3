package io.logmill.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.config.TestDefinition;
import io.logmill.parse.CollectionConverter;
import io.logmill.row.ColumnVector;
import io.logmill.row.Conversion;
import io.logmill.row.DataType;
import io.logmill.row.DeadLetter;
import io.logmill.row.Excerpt;
import io.logmill.row.Message;
import io.logmill.row.Micros;
import io.logmill.row.Origin;
import io.logmill.row.Payload;
import io.logmill.row.Reason;
import io.logmill.row.RowBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Runs the tests that a pipeline file carries. */
public final class TestRunner {
    private final Pipeline pipeline;
    private final TestDefinition test;
    private final List<String> differences = new ArrayList<>();
    private final List<DeadLetter> deadLetters = new ArrayList<>();
    private int rowsSeen;

    private TestRunner(Pipeline pipeline, TestDefinition test) {
        this.pipeline = pipeline;
        this.test = test;
    }

    /** Returns a report of several lines for each test that fails, with the test's location and how the result differs. */
    public static List<String> failures(Pipeline pipeline) {
        List<String> failures = new ArrayList<>();
        for (TestDefinition test : pipeline.definition().tests()) {
            List<String> differences = new TestRunner(pipeline, test).run();
            if (!differences.isEmpty()) {
                failures.add(test.location() + ": the test of "
                        + Excerpt.quote(test.name().isEmpty() ? test.input() : test.name()) + " failed:\n  "
                        + String.join("\n  ", differences));
            }
        }
        return failures;
    }

    private List<String> run() {
        Message message = new Message(
                new Origin("test", 0, Micros.of(test.now()), null, test.headers()),
                Payload.of(test.input().getBytes(UTF_8)),
                test.envelopes() ? Message.Format.JSON_VALUE : Message.Format.TEXT,
                UTF_8);
        try {
            pipeline.process(List.of(message), batch -> {
                deadLetters.addAll(batch.deadLetters());
                for (int row = 0; row < batch.rows().size(); row++) {
                    compare(batch.rows(), row, rowsSeen++);
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (rowsSeen != test.rows().size()) {
            differences.add("rows: expected " + test.rows().size() + ", got " + rowsSeen);
        }
        List<Reason> reasons = deadLetters.stream().map(DeadLetter::reason).toList();
        if (!reasons.equals(test.reasons())) {
            differences.add("dead letters: expected " + describe(test.reasons()) + ", got " + describe(reasons));
            deadLetters.stream()
                    .limit(5)
                    .forEach(letter -> differences.add("  line " + letter.line() + ": " + letter.message()));
        }
        return differences;
    }

    private static String describe(List<Reason> reasons) {
        return reasons.isEmpty() ? "none" : reasons.stream().map(Reason::code).collect(Collectors.joining(", "));
    }

    private void compare(RowBatch rows, int row, int number) {
        if (number >= test.rows().size()) {
            differences.add("row " + (number + 1) + " was not expected: "
                    + IntStream.range(0, rows.schema().size())
                            .mapToObj(column ->
                                    rows.schema().column(column).name() + ": " + show(textOf(rows.vector(column), row)))
                            .collect(Collectors.joining(", ", "{", "}")));
            return;
        }
        test.rows().get(number).forEach((name, expected) -> {
            int column = rows.schema().indexOf(name);
            if (column < 0) {
                differences.add("there is no column " + Excerpt.quote(name) + ", only "
                        + String.join(", ", rows.schema().names()));
                return;
            }
            ColumnVector vector = rows.vector(column);
            Optional<String> actual = textOf(vector, row);
            if (!isSame(actual, expected, vector.type())
                    && !isSame(actual, expected.map(text -> normalize(text, vector.type())), vector.type())) {
                differences.add(
                        "row " + (number + 1) + ", " + name + ": expected " + show(expected) + ", got " + show(actual));
            }
        });
    }

    /** Compares two values, ignoring the order of a map's keys. */
    private static boolean isSame(Optional<String> actual, Optional<String> expected, DataType type) {
        try {
            return type.kind() == DataType.Kind.MAP
                    ? actual.map(JsonMapper.shared()::readTree).equals(expected.map(JsonMapper.shared()::readTree))
                    : actual.equals(expected);
        } catch (JacksonException notJson) {
            return false;
        }
    }

    /** Lets a test write 1.50 for 1.5, or a time in any offset. */
    private static String normalize(String text, DataType type) {
        byte[] utf8 = text.getBytes(UTF_8);
        ColumnVector value = new ColumnVector(type, 1);
        return CollectionConverter.ofStored(Conversion.Binary.TEXT, type).append(utf8, 0, utf8.length, value) == null
                ? value.toText(0)
                : text;
    }

    private static Optional<String> textOf(ColumnVector vector, int row) {
        return vector.hasValue(row) ? Optional.of(vector.toText(row)) : Optional.empty();
    }

    private static String show(Optional<String> value) {
        return value.map(text -> "'" + Excerpt.of(text, 500) + "'").orElse("null");
    }
}
