package io.logmill.sink.iceberg;

import io.logmill.config.format.Compression;
import io.logmill.config.sink.SinkDefinition;
import io.logmill.config.yaml.Location;
import io.logmill.sink.Compaction;
import io.logmill.sink.TimeLimits;
import io.logmill.sink.iceberg.catalog.CatalogDefinition;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A sink of {@code type: iceberg}.
 *
 * @param table the namespace and the name, joined by dots
 * @param compression null for the table's own
 */
public record IcebergSinkDefinition(
        String name,
        Location location,
        @Nullable String deadLetters,
        String table,
        CatalogDefinition catalog,
        List<Partition> partitionBy,
        @Nullable Compression compression,
        long rollBytes,
        Duration rollAge,
        Compaction compaction,
        TimeLimits limits)
        implements SinkDefinition {

    /** Iceberg's partition transforms. */
    public enum Transform {
        IDENTITY,
        HOUR,
        DAY,
        MONTH,
        YEAR,
        BUCKET,
        TRUNCATE
    }

    /**
     * A partition field of a new table.
     *
     * @param name null for the name that other engines would give
     * @param size the number of buckets or the width to truncate to; otherwise 0
     */
    public record Partition(Location location, @Nullable String name, String from, Transform transform, int size) {}

    /** Identifies the table, independently of the sink's name. */
    String store() {
        return table + " in " + catalog.identity();
    }

    @Override
    public Map<String, Location> partitionSources() {
        Map<String, Location> sources = new LinkedHashMap<>();
        partitionBy.forEach(partition -> sources.putIfAbsent(partition.from(), partition.location()));
        return sources;
    }
}
