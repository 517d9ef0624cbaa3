package io.logmill.sink.files;

import io.logmill.api.FileFormat;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.RollupDefinition;
import io.logmill.config.format.Compression;
import io.logmill.config.format.Delimiters;
import io.logmill.config.format.FormatKind;
import io.logmill.config.format.FormatSettings;
import io.logmill.config.format.TextLayout;
import io.logmill.config.format.Timestamps;
import io.logmill.config.format.TsFileLayout;
import io.logmill.config.sink.SinkDefinition;
import io.logmill.config.yaml.Location;
import io.logmill.sink.Compaction;
import io.logmill.sink.Rolling;
import io.logmill.sink.TimeLimits;
import io.logmill.sink.files.metastore.MetastoreDefinition;
import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A sink of {@code type: files}. */
public record FileSinkDefinition(
        String name,
        Location location,
        @Nullable String deadLetters,
        String path,
        FormatKind format,
        TextLayout text,
        Compression compression,
        Timestamps timestamps,
        List<Partition> partitionBy,
        long rollBytes,
        Duration rollAge,
        Compaction compaction,
        TimeLimits limits,
        @Nullable MetastoreDefinition metastore,
        @Nullable RollupDefinition rollup,
        @Nullable TsFileLayout tsfile,
        @Nullable FileFormat plugin)
        implements SinkDefinition {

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
                FormatKind.PARQUET,
                TextLayout.HIVE,
                Compression.SNAPPY,
                Timestamps.INT64,
                List.of(),
                Rolling.DEFAULT.bytes(),
                Rolling.DEFAULT.age(),
                Compaction.UNSET,
                new TimeLimits(location, null, null),
                null,
                null,
                null,
                null);
    }

    /** The file sinks among a pipeline's. */
    public static List<FileSinkDefinition> of(PipelineDefinition pipeline) {
        return pipeline.sinks().stream()
                .filter(FileSinkDefinition.class::isInstance)
                .map(FileSinkDefinition.class::cast)
                .toList();
    }

    @Override
    public FormatSettings formatSettings() {
        return new FormatSettings(format, text, compression, timestamps, tsfile, plugin);
    }

    @Override
    public Map<String, Location> partitionSources() {
        Map<String, Location> sources = new LinkedHashMap<>();
        partitionBy.forEach(partition -> sources.putIfAbsent(partition.from(), partition.location()));
        return sources;
    }

    @Override
    public boolean writesPlainly(Delimiters delimiters) {
        return format == FormatKind.TEXT
                && partitionBy.isEmpty()
                && rollup == null
                && text.equals(new TextLayout(delimiters, null, null, ""));
    }

    /** Warns where the sink's text output would be ambiguous or of no use to Hive. */
    @Override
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
