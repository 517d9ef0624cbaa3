package io.logmill.config.sink;

import io.logmill.config.format.Delimiters;
import io.logmill.config.format.FormatSettings;
import io.logmill.config.yaml.Location;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entry of a pipeline's {@code sinks}. Code outside a sink's own package uses only these methods, and never checks the kind of sink. */
public interface SinkDefinition {
    String name();

    Location location();

    /** The folder for dead letters, or null for the default. */
    @Nullable
    String deadLetters();

    /** What the user should hear of once. */
    default List<String> warnings() {
        return List.of();
    }

    /** Whether a row's identity may be part of its key in the store, and so must be the same whenever it is parsed. */
    default boolean mayKeyByIdentity() {
        return false;
    }

    /** The names that its partitions take their values from, each with where it is written. */
    default Map<String, Location> partitionSources() {
        return Map.of();
    }

    /** How it writes its files; null if it writes none. */
    default @Nullable FormatSettings formatSettings() {
        return null;
    }

    /** Whether it would only join a record's fields again with these delimiters. */
    default boolean writesPlainly(Delimiters delimiters) {
        return false;
    }
}
