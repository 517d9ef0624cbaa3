package io.logmill.sink.kudu;

import io.logmill.config.sink.SinkDefinition;
import io.logmill.config.yaml.Location;
import io.logmill.sink.TimeLimits;
import java.time.Duration;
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
        boolean addColumns,
        TimeLimits limits)
        implements SinkDefinition {

    @Override
    public boolean mayKeyByIdentity() {
        return create == null
                || create.key().isEmpty()
                || create.key().stream().anyMatch(column -> column.matches("(?i)meta[._].*"));
    }

    public enum WriteMode {
        UPSERT,
        INSERT
    }

    /**
     * How to create the table when it is missing.
     *
     * @param key empty to key it by the row's identity
     * @param replicas null for the cluster's default
     * @param range null for a table without time ranges
     */
    public record Create(
            Location location,
            List<String> key,
            int hashBuckets,
            @Nullable Integer replicas,
            @Nullable Range range) {}

    /** Range partitions on a time column, which begin at multiples of {@code every} since 1970. */
    public record Range(Location location, String column, Duration every) {
        /** Returns how many ranges the table needs: those within the retention, plus a partly expired one, the current one and the next. */
        long countFor(@Nullable Duration retention) {
            return (retention == null ? 0 : retention.dividedBy(every)) + 3;
        }
    }

    @Nullable
    Range range() {
        return create == null ? null : create.range();
    }
}
