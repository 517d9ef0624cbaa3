package io.logmill.config;

import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sink of {@code type: files}. */
public record FileSinkDefinition(
        String name,
        Location location,
        @Nullable String deadLetters,
        String path,
        Compression compression,
        Timestamps timestamps,
        List<Partition> partitionBy,
        long rollBytes,
        Duration rollAge)
        implements SinkDefinition {

    public static final long DEFAULT_ROLL_BYTES = 128L << 20;
    public static final Duration DEFAULT_ROLL_AGE = Duration.ofMinutes(5);

    public enum Format {
        PARQUET
    }

    public enum Compression {
        SNAPPY,
        ZSTD,
        GZIP,
        NONE
    }

    public enum Timestamps {
        INT64,
        INT96
    }

    /**
     * One level of partition folders.
     *
     * @param from a column's name, or {@code meta.received}
     * @param format how a time becomes the folder's value; null to use the column's value as it is
     */
    public record Partition(
            Location location,
            String name,
            String from,
            @Nullable DateTimeFormatter format) {}

    /** Unpartitioned Parquet with every default. */
    public static FileSinkDefinition plain(String name, Location location, String path) {
        return new FileSinkDefinition(
                name,
                location,
                null,
                path,
                Compression.SNAPPY,
                Timestamps.INT64,
                List.of(),
                DEFAULT_ROLL_BYTES,
                DEFAULT_ROLL_AGE);
    }
}
