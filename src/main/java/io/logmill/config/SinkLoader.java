package io.logmill.config;

import io.logmill.api.FormatFactory;
import io.logmill.config.FileSinkDefinition.Partition;
import io.logmill.config.FileSinkDefinition.Timestamps;
import io.logmill.config.KuduSinkDefinition.Create;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a pipeline's {@code sinks}. */
final class SinkLoader {
    private static final int DEFAULT_HASH_BUCKETS = 4;

    private enum Type {
        FILES,
        KUDU
    }

    private SinkLoader() {}

    static List<SinkDefinition> read(YamlMap sinks, boolean expectsLineBreaks, Plugins plugins) {
        return sinks.entries().stream()
                .map(entry -> readSink(entry, expectsLineBreaks, plugins))
                .toList();
    }

    private static SinkDefinition readSink(YamlMap.Entry entry, boolean expectsLineBreaks, Plugins plugins) {
        String name = entry.key().matching(PipelineLoader.NAME, PipelineLoader.NAME_RULE);
        if (entry.value().isScalar()) {
            throw entry.value()
                    .invalid("Each sink has a name and its own keys, as in sinks: {lake: {type: files, path: ...}}.");
        }
        YamlMap sink = entry.value().map();
        Location location = entry.key().location();
        return switch (sink.require("type", "files").keyword(Type.class)) {
            case FILES -> readFiles(name, location, sink, expectsLineBreaks, plugins);
            case KUDU -> readKudu(name, location, sink);
        };
    }

    private static SinkDefinition readFiles(
            String name, Location location, YamlMap sink, boolean expectsLineBreaks, Plugins plugins) {
        FormatFactory plugin = Plugins.find(sink, "format", plugins.formats(), FileSinkDefinition.Format.builtIn());
        FileSinkDefinition.Format format = plugin == null
                ? sink.keyword("format", FileSinkDefinition.Format.PARQUET)
                : FileSinkDefinition.Format.PLUGIN;
        sink.allowing(keysOf(format).toArray(String[]::new));
        YamlMap roll = sink.map("roll").allowing("size", "age");
        return new FileSinkDefinition(
                name,
                location,
                sink.find("dead-letters").map(SinkLoader::readFolder).orElse(null),
                readFolder(sink.require("path", "hdfs://namenode:8020/warehouse/web")),
                format,
                TextLayout.read(sink, expectsLineBreaks && format.isDelimited()),
                sink.find("compression")
                        .map(value -> value.keyword(format.compressions()))
                        .orElse(format.compressions().get(0)),
                sink.keyword("timestamps", Timestamps.INT64),
                sink.items("partition-by").stream()
                        .map(SinkLoader::readPartition)
                        .toList(),
                roll.find("size").map(YamlValue::bytes).orElse(FileSinkDefinition.DEFAULT_ROLL_BYTES),
                roll.find("age").map(YamlValue::duration).orElse(FileSinkDefinition.DEFAULT_ROLL_AGE),
                sink.find("metastore")
                        .map(value -> MetastoreDefinition.read(value.map()))
                        .orElse(null),
                sink.find("rollup")
                        .map(value -> RollupDefinition.read(value.map()))
                        .orElse(null),
                format == FileSinkDefinition.Format.TSFILE ? TsFileLayout.read(name, sink) : null,
                plugin == null ? null : Plugins.create(sink, plugin::create));
    }

    private static List<String> keysOf(FileSinkDefinition.Format format) {
        List<String> keys = new ArrayList<>(
                List.of("type", "path", "format", "compression", "partition-by", "roll", "dead-letters", "rollup"));
        if (format.isKnownToHive()) {
            keys.add("metastore");
        }
        if (format.isDelimited()) {
            keys.addAll(DelimitersLoader.KEYS);
            keys.addAll(List.of("hive-drop-import-delims", "hive-delims-replacement"));
        }
        keys.addAll(
                switch (format) {
                    case PARQUET -> List.of("timestamps");
                    case TEXT, SEQUENCEFILE -> List.of("output-format-string");
                    case BASE64 -> List.of("output-format-string", "signature");
                    case TSFILE -> TsFileLayout.KEYS;
                    case PLUGIN -> List.of("options");
                    case ORC, JSONL, RCFILE -> List.<String>of();
                });
        return keys;
    }

    private static String readFolder(YamlValue value) {
        return value.matching(
                "(?i)(hdfs://[^/]*/.*|file:/.*|(?![a-z][a-z0-9+.-]+:/)[^\\x00]+)",
                "Use hdfs://HOST:PORT/FOLDER or a local folder. Other file systems cannot publish a file atomically "
                        + "without overwriting, which exactly-once delivery needs.");
    }

    private static Partition readPartition(YamlValue item) {
        if (item.isScalar()) {
            return new Partition(item.location(), readPartitionName(item), item.text(), null);
        }
        YamlMap partition = item.map().allowing("name", "from", "format", "zone");
        String name = readPartitionName(partition.require("name", "dt"));
        ZoneId zone = partition.find("zone").map(YamlValue::zone).orElse(ZoneOffset.UTC);
        return new Partition(
                partition.location(),
                name,
                partition.find("from").map(YamlValue::text).orElse(name),
                partition
                        .find("format")
                        .map(value -> readPartitionFormat(value).withZone(zone))
                        .orElse(null));
    }

    private static String readPartitionName(YamlValue value) {
        return value.matching(
                "[A-Za-z0-9][A-Za-z0-9_-]{0,127}",
                "Use ASCII letters, digits, '_' and '-'. Hive skips a folder whose name begins with '_'.");
    }

    private static DateTimeFormatter readPartitionFormat(YamlValue value) {
        try {
            return DateTimeFormatter.ofPattern(value.text(), Locale.ENGLISH);
        } catch (IllegalArgumentException e) {
            throw value.invalid(e.getMessage() + ". Use a DateTimeFormatter pattern such as yyyy-MM-dd.");
        }
    }

    private static SinkDefinition readKudu(String name, Location location, YamlMap sink) {
        sink.find("rollup").ifPresent(rollup -> {
            throw rollup.location()
                    .error(
                            "a Kudu sink cannot have a rollup, because a replay would count rows twice. Put it on a sink of type: files.");
        });
        sink.allowing(
                "type",
                "masters",
                "table",
                "operation",
                "ignore-duplicate-rows",
                "create",
                "add-columns",
                "dead-letters");
        Optional<Create> create = sink.find("create").flatMap(SinkLoader::readCreate);
        return new KuduSinkDefinition(
                name,
                location,
                sink.find("dead-letters").map(SinkLoader::readFolder).orElse(null),
                sink.require("masters", "['kudu:7051']").items().stream()
                        .flatMap(SinkLoader::readMasters)
                        .toList(),
                sink.require("table", "web").text(),
                sink.keyword("operation", KuduSinkDefinition.WriteMode.UPSERT),
                sink.bool("ignore-duplicate-rows", true),
                create.orElse(null),
                sink.bool("add-columns", create.isPresent()));
    }

    private static Stream<String> readMasters(YamlValue value) {
        String address =
                "([A-Za-z0-9._-]+|\\[[0-9A-Fa-f:]+])(:([1-5]?\\d{1,4}|6[0-4]\\d{3}|65[0-4]\\d{2}|655[0-2]\\d|6553[0-5]))?";
        String list = value.matching(address + "(\\s*,\\s*" + address + ")*", "Use HOST:PORT, as in 'kudu:7051'.");
        return Pattern.compile("\\s*,\\s*").splitAsStream(list);
    }

    private static Optional<Create> readCreate(YamlValue value) {
        if (value.isScalar() && !value.isEmpty()) {
            return value.bool()
                    ? Optional.of(new Create(value.location(), List.of(), DEFAULT_HASH_BUCKETS, null))
                    : Optional.empty();
        }
        YamlMap create = value.map().allowing("key", "hash-buckets", "replicas");
        return Optional.of(new Create(
                value.location(),
                create.items("key").stream().map(YamlValue::text).distinct().toList(),
                create.find("hash-buckets")
                        .map(buckets -> buckets.integer(1, 1000))
                        .orElse(DEFAULT_HASH_BUCKETS),
                create.find("replicas")
                        .map(replicas -> Integer.valueOf(replicas.matching("[1357]", "Kudu takes 1, 3, 5 or 7.")))
                        .orElse(null)));
    }
}
