package io.logmill.sink.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.config.PipelineDefinition;
import io.logmill.row.Column;
import io.logmill.row.DataType;
import io.logmill.sink.RememberedShape;
import io.logmill.testing.Parsed;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Opens the copy of a table's columns that an earlier release kept for starts at which the catalog is down. */
class StoredColumnsTest {
    @Test
    void theCopyStandsInForTheCatalog() throws IOException {
        PipelineDefinition pipeline = Parsed.compile(
                        "parser: {pattern: '(?<n>.*)'}\nsinks: {lake: {type: files, path: target/unused}}")
                .definition();
        RememberedShape<TableColumns.Shape> copy = new RememberedShape<>(
                Path.of("src/test/resources/formats/iceberg-columns-1/data/iceberg-columns"),
                pipeline,
                pipeline.sinks().get(0),
                TableColumns.Shape.class);

        TableColumns.Shape shape = copy.find(
                        () -> {
                            throw new IOException("The catalog is down");
                        },
                        known -> known.store().startsWith("logs.web in "))
                .orElseThrow();

        assertThat(shape.columns())
                .containsExactly(
                        new Column("n", DataType.parse("int64"), true),
                        new Column("price", DataType.parse("decimal(9,2)"), false),
                        new Column("tags", DataType.parse("array<string>"), false));
    }
}
