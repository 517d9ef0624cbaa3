package io.logmill.config;

import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline file's content, checked as far as is possible without compiling it or asking a store.
 *
 * @param columns empty when the file leaves them to the Kudu table or the parser
 * @param sinks empty when the file names none
 * @param deadLetterRetention null to keep them until they are replayed or deleted
 */
public record PipelineDefinition(
        String name,
        Location location,
        @Nullable Kafka kafka,
        Charset charset,
        InvalidText invalidText,
        Framing framing,
        ParserDefinition parser,
        List<ColumnDefinition> columns,
        Policies policies,
        List<SinkDefinition> sinks,
        @Nullable Duration deadLetterRetention) {

    /**
     * What the pipeline reads from Kafka.
     *
     * @param bufferTopic the one of the topics that HTTP batches go through instead of the spool
     */
    public record Kafka(
            List<String> topics, String group, @Nullable String bufferTopic) {}

    public enum InvalidText {
        REPLACE,
        REJECT
    }

    public enum Framing {
        LINES,
        WHOLE
    }
}
