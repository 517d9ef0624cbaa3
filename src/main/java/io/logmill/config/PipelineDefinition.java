package io.logmill.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.config.parser.Framing;
import io.logmill.config.parser.ParserDefinition;
import io.logmill.config.sink.SinkDefinition;
import io.logmill.config.sink.SinkSelection;
import io.logmill.config.yaml.Location;
import io.logmill.row.Conversion;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline file's content, checked as far as is possible without compiling it or asking a store.
 *
 * @param columns empty when the file leaves them to the Kudu table or the parser
 * @param envelopeField the field of a JSON envelope that holds the line; null for the usual ones
 * @param offeredColumns what the parser knows of its fields' types
 * @param sinks empty when the file names none
 * @param selections by the name of each sink that takes only some rows or columns
 * @param warnings what loading found that the user should hear of once
 * @param deadLetterRetention null to keep them until they are replayed or deleted
 */
public record PipelineDefinition(
        String name,
        Location location,
        @Nullable Kafka kafka,
        @Nullable SyslogDefinition syslog,
        Charset charset,
        InvalidText invalidText,
        Conversion conversion,
        FileInput files,
        Framing framing,
        @Nullable String envelopeField,
        ParserDefinition parser,
        List<ColumnDefinition> offeredColumns,
        List<ColumnDefinition> columns,
        Policies policies,
        List<SinkDefinition> sinks,
        @Nullable Duration deadLetterRetention,
        List<TestDefinition> tests,
        @Nullable Filter filter,
        @Nullable TransformDefinition transform,
        Plugins plugins,
        Map<String, SinkSelection> selections,
        List<String> warnings) {
    public record Filter(Location location, String expr) {}

    /**
     * What the pipeline reads from Kafka.
     *
     * @param topicPattern a pattern that must match the whole name of each further topic, or null
     * @param bufferTopic the one of the topics that HTTP batches go through instead of the spool
     */
    public record Kafka(
            List<String> topics,
            @Nullable String topicPattern,
            String group,
            @Nullable String bufferTopic,
            ValueFormat format,
            Start start) {
        /** Returns the settings for reading a topic that used to be the pipeline's buffer. */
        public static Kafka ofFormerBuffer(String topic, String group) {
            return new Kafka(List.of(topic), null, group, topic, ValueFormat.TEXT, Start.EARLIEST);
        }

        public boolean reads(String topic) {
            return topics.contains(topic) || (topicPattern != null && topic.matches(topicPattern));
        }

        public static String defaultGroup(String pipeline) {
            return "logmill." + pipeline;
        }
    }

    /** Where a group without offsets begins. */
    public enum Start {
        EARLIEST,
        LATEST
    }

    public enum ValueFormat {
        TEXT,
        JSON
    }

    public enum InvalidText {
        REPLACE,
        REJECT
    }

    /** Makes a table's column read its value in the same way as the parser's column of the same name, if there is one. */
    public ColumnDefinition withOffered(ColumnDefinition column) {
        ColumnDefinition offered = ColumnDefinition.named(column.column().name(), offeredColumns);
        return offered == null ? column : offered.as(column.location(), column.column());
    }

    public PipelineDefinition with(ParserDefinition otherParser, List<ColumnDefinition> otherColumns) {
        return new PipelineDefinition(
                name,
                location,
                kafka,
                syslog,
                charset,
                invalidText,
                conversion,
                files,
                framing,
                envelopeField,
                otherParser,
                offeredColumns,
                otherColumns,
                policies,
                sinks,
                deadLetterRetention,
                tests,
                filter,
                transform,
                plugins,
                selections,
                warnings);
    }

    /** The pipeline for rows that were typed before and come as JSON, the way {@code cat} prints them. */
    public PipelineDefinition forTypedRows() {
        return forTypedRows(filter);
    }

    /** Returns the pipeline that parses what this pipeline's script prints. */
    public PipelineDefinition forScriptOutput() {
        return forTypedRows(null);
    }

    /** Those of the columns that a sink takes. */
    public List<ColumnDefinition> columnsFor(String sink, List<ColumnDefinition> all) {
        SinkSelection selection = selections.get(sink);
        return selection == null ? all : selection.among(all);
    }

    /** The columns that the pipeline file lists for its sinks. */
    public List<ColumnDefinition> storedColumns() {
        return transform == null ? columns : transform.columns();
    }

    private PipelineDefinition forTypedRows(@Nullable Filter rowFilter) {
        return new PipelineDefinition(
                name,
                location,
                kafka,
                syslog,
                UTF_8,
                invalidText,
                Conversion.ofStored(Conversion.Binary.BASE64),
                new FileInput(0, 0, null, null),
                Framing.LINES,
                null,
                new ParserDefinition.Json(location, 2),
                List.of(),
                columns,
                policies,
                sinks,
                deadLetterRetention,
                tests,
                rowFilter,
                transform,
                plugins,
                selections,
                warnings);
    }
}
