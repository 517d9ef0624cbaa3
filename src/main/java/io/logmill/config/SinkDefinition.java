package io.logmill.config;

import org.jspecify.annotations.Nullable;

/** An entry of a pipeline's {@code sinks}. */
public sealed interface SinkDefinition permits FileSinkDefinition, KuduSinkDefinition {
    String name();

    Location location();

    /** The folder for dead letters, or null for the default. */
    @Nullable
    String deadLetters();
}
