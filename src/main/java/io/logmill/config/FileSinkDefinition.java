package io.logmill.config;

import io.logmill.api.FileFormat;
import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sink of {@code type: files}. */
public record FileSinkDefinition(
        String name,
        Location location,
        @Nullable String deadLetters,
        String path,
        Format format,
        TextLayout text,
        Compression compression,
        Timestamps timestamps,
        List<Partition> partitionBy,
        long rollBytes,
        Duration rollAge,
        @Nullable MetastoreDefinition metastore,
        @Nullable RollupDefinition rollup,
        @Nullable TsFileLayout tsfile,
        @Nullable FileFormat plugin)
        implements SinkDefinition {
    public static final long DEFAULT_ROLL_BYTES = 128L << 20;
    public static final Duration DEFAULT_ROLL_AGE = Duration.ofMinutes(5);

    public enum Format {
        PARQUET,
        ORC,
        TEXT,
        JSONL,
        SEQUENCEFILE,
        RCFILE,
        BASE64,
        TSFILE,
        PLUGIN;

        public static List<Format> builtIn() {
            return List.copyOf(EnumSet.complementOf(EnumSet.of(PLUGIN)));
        }

        public boolean isKnownToHive() {
            return this != TSFILE && this != PLUGIN;
        }

        /** Whether its records are delimited text, whose columns are known by position alone. */
        public boolean isDelimited() {
            return this == TEXT || this == SEQUENCEFILE || this == RCFILE || this == BASE64;
        }

        /** The codecs that it takes, with the default first. */
        public List<Compression> compressions() {
            return switch (this) {
                case PARQUET -> List.of(Compression.SNAPPY, Compression.ZSTD, Compression.GZIP, Compression.NONE);
                case ORC ->
                    List.of(
                            Compression.ZLIB,
                            Compression.SNAPPY,
                            Compression.ZSTD,
                            Compression.LZ4,
                            Compression.GZIP,
                            Compression.DEFLATE,
                            Compression.NONE);
                // Hive finds no rows in an RCFile with bzip2.
                case RCFILE -> List.of(Compression.NONE, Compression.DEFLATE, Compression.GZIP, Compression.SNAPPY);
                case TSFILE ->
                    List.of(Compression.LZ4, Compression.SNAPPY, Compression.ZSTD, Compression.GZIP, Compression.NONE);
                case PLUGIN -> List.of(Compression.NONE);
                case SEQUENCEFILE ->
                    List.of(
                            Compression.NONE,
                            Compression.DEFLATE,
                            Compression.GZIP,
                            Compression.BZIP2,
                            Compression.SNAPPY);
                case TEXT, JSONL, BASE64 ->
                    List.of(
                            Compression.NONE,
                            Compression.GZIP,
                            Compression.BZIP2,
                            Compression.ZSTD,
                            Compression.SNAPPY,
                            Compression.DEFLATE);
            };
        }
    }

    public enum Compression {
        SNAPPY,
        ZSTD,
        GZIP,
        BZIP2,
        DEFLATE,
        ZLIB,
        LZ4,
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
                Format.PARQUET,
                TextLayout.HIVE,
                Compression.SNAPPY,
                Timestamps.INT64,
                List.of(),
                DEFAULT_ROLL_BYTES,
                DEFAULT_ROLL_AGE,
                null,
                null,
                null,
                null);
    }

    public FileSinkDefinition in(Format otherFormat, TextLayout layout) {
        return new FileSinkDefinition(
                name,
                location,
                deadLetters,
                path,
                otherFormat,
                layout,
                compression,
                timestamps,
                partitionBy,
                rollBytes,
                rollAge,
                metastore,
                rollup,
                tsfile,
                plugin);
    }

    /** Where its text is ambiguous, or of no use to Hive. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (format.isDelimited() && !text.ambiguities(format).isEmpty()) {
            warnings.add(location + ": the text of the sink " + name + " is ambiguous: "
                    + String.join(". Also, ", text.ambiguities(format)) + ".");
        }
        if (format.isDelimited() && !text.obstaclesToHive().isEmpty()) {
            warnings.add(location + ": Hive cannot read the text of the sink " + name + ": "
                    + String.join("; ", text.obstaclesToHive()) + ".");
        }
        return warnings;
    }
}
