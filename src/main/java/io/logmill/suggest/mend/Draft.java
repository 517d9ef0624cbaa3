package io.logmill.suggest.mend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.logmill.config.ColumnDefinition;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.PipelineLoader;
import io.logmill.config.Plugins;
import io.logmill.config.yaml.ConfigException;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.TestRunner;
import io.logmill.row.Column;
import io.logmill.row.DataType;
import io.logmill.row.DeadLetter;
import io.logmill.row.Excerpt;
import io.logmill.row.RowBatch;
import io.logmill.row.TimeFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A candidate version of the pipeline, with its results on the test records.
 *
 * @param rows the values of each record that gave rows, by the record's place in the evidence
 * @param changes a sentence for each change that led to this version
 */
record Draft(
        PipelineText text,
        Pipeline pipeline,
        Evidence evidence,
        Map<Long, List<List<@Nullable String>>> rows,
        List<DeadLetter> refused,
        int failedTests,
        List<String> changes) {
    private static final int MAX_RECORD_BYTES = 1 << 20;

    /** Computed columns are left out, because a mend changes nothing that they do. */
    static Pipeline compile(PipelineText text, Plugins plugins) {
        PipelineDefinition definition =
                PipelineLoader.loadParsing(text.file(), text.text().getBytes(UTF_8), plugins);
        return new Pipeline(
                definition,
                definition.columns().stream()
                        .filter(column -> column.expr() == null)
                        .toList(),
                MAX_RECORD_BYTES);
    }

    static Draft of(PipelineText text, Pipeline pipeline, Evidence evidence, List<String> changes) throws IOException {
        Map<Long, List<List<@Nullable String>>> rows = new HashMap<>();
        List<DeadLetter> refused = new ArrayList<>();
        pipeline.process(evidence.records(), batch -> {
            refused.addAll(batch.deadLetters());
            addByOffset(batch.rows(), rows);
        });
        return new Draft(
                text,
                pipeline,
                evidence,
                rows,
                refused,
                TestRunner.failures(pipeline).size(),
                changes);
    }

    /** Adds the values of each row to those of the other rows that its message gave. */
    static void addByOffset(RowBatch batch, Map<Long, List<List<@Nullable String>>> rows) {
        for (int row = 0; row < batch.size(); row++) {
            rows.computeIfAbsent(batch.origin(row).offset(), record -> new ArrayList<>())
                    .add(batch.texts(row));
        }
    }

    private List<String> changesAnd(String sentence) {
        return Stream.concat(changes.stream(), Stream.of(sentence)).toList();
    }

    /** Empty if the change does not load, or alters the columns or a row that this version gives. */
    Optional<Draft> with(PipelineText changed, String change, Plugins plugins) throws IOException {
        try {
            Draft next = of(changed, compile(changed, plugins), evidence, changesAnd(change));
            return next.pipeline.schema().equals(pipeline.schema())
                            && next.rows.entrySet().containsAll(rows.entrySet())
                    ? Optional.of(next)
                    : Optional.empty();
        } catch (ConfigException doesNotLoad) {
            return Optional.empty();
        }
    }

    /** Adds the row that a record now gives to the sentences, so that the user can check each value's column. */
    Draft showing(DeadLetter letter) {
        List<@Nullable String> row =
                requireNonNull(rows.get(letter.origin().offset())).get(0);
        String sentence = IntStream.range(0, row.size())
                .mapToObj(column -> pipeline.schema().column(column).name() + "="
                        + Optional.ofNullable(row.get(column))
                                .map(value -> "'" + Excerpt.of(value, 30) + "'")
                                .orElse("NULL"))
                .collect(Collectors.joining(" ", "Check that " + evidence.nameOf(letter) + " should give ", ""));
        return new Draft(text, pipeline, evidence, rows, refused, failedTests, changesAnd(sentence));
    }

    boolean reads(DeadLetter letter) {
        return rows.containsKey(letter.origin().offset());
    }

    /** The values that the records which are read have in a column. */
    List<String> valuesOf(ColumnDefinition column) {
        int place = pipeline.columns().indexOf(column);
        return rows.values().stream()
                .flatMap(List::stream)
                .flatMap(row -> Stream.ofNullable(row.get(place)))
                .toList();
    }

    /** What the refused records hold, with each column read as text. */
    Map<Long, List<@Nullable String>> textsOfRefused() throws IOException {
        List<ColumnDefinition> asText = pipeline.columns().stream()
                .map(column -> !column.readsFields() || column.column().type().isCollection()
                        ? column
                        : new ColumnDefinition(
                                column.location(),
                                new Column(column.column().name(), DataType.STRING, false),
                                column.from(),
                                null,
                                TimeFormat.ISO_IN_UTC,
                                List.of(),
                                column.escapes()))
                .toList();
        Map<Long, List<@Nullable String>> texts = new HashMap<>();
        new Pipeline(pipeline.definition(), asText, MAX_RECORD_BYTES)
                .process(
                        refused.stream()
                                .map(letter -> evidence.records()
                                        .get((int) letter.origin().offset()))
                                .toList(),
                        batch -> IntStream.range(0, batch.rows().size())
                                .forEach(row -> texts.put(
                                        batch.rows().origin(row).offset(),
                                        batch.rows().texts(row))));
        return texts;
    }

    static String textOf(DeadLetter letter) {
        try {
            return new String(letter.raw().toArray(), letter.charset());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
