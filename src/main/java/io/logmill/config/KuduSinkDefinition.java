package io.logmill.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sink of {@code type: kudu}. */
public record KuduSinkDefinition(
        String name,
        Location location,
        @Nullable String deadLetters,
        List<String> masters,
        String table,
        WriteMode operation,
        boolean ignoreDuplicateRows,
        @Nullable Create create,
        boolean addColumns)
        implements SinkDefinition {

    public enum WriteMode {
        UPSERT,
        INSERT
    }

    /**
     * How to create the table when it is missing.
     *
     * @param key empty to key it by the row's identity
     * @param replicas null for the cluster's default
     */
    public record Create(
            Location location,
            List<String> key,
            int hashBuckets,
            @Nullable Integer replicas) {}
}
