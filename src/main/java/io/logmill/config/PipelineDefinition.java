package io.logmill.config;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline file's content, checked as far as is possible without compiling it or asking a store.
 *
 * @param columns empty when the file leaves them to the Kudu table or the parser
 * @param sinks empty when the file names none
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
        List<SinkDefinition> sinks) {

    public record Kafka(List<String> topics, String group) {}

    public enum InvalidText {
        REPLACE,
        REJECT
    }

    public enum Framing {
        LINES,
        WHOLE
    }
}
