package io.logmill.sink.iceberg;

import io.logmill.config.format.Compression;
import io.logmill.config.sink.SinkKeys;
import io.logmill.config.sink.SinkLoader;
import io.logmill.config.yaml.YamlMap;
import io.logmill.config.yaml.YamlValue;
import io.logmill.sink.Compaction;
import io.logmill.sink.MetastoreKeys;
import io.logmill.sink.Rolling;
import io.logmill.sink.TimeLimits;
import io.logmill.sink.iceberg.IcebergSinkDefinition.Partition;
import io.logmill.sink.iceberg.IcebergSinkDefinition.Transform;
import io.logmill.sink.iceberg.catalog.CatalogDefinition;
import io.logmill.storage.Folder;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the keys of a sink of {@code type: iceberg}. */
final class IcebergSinkKeys {
    private static final String NAME_PART = "[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]{0,127}";
    private static final Pattern TRANSFORM = Pattern.compile(
            "(identity|hour|day|month|year)s?|(bucket|truncate)\\s*[(\\[]\\s*([1-9]\\d{0,8})\\s*[)\\]]");
    private static final List<Compression> COMPRESSIONS =
            List.of(Compression.SNAPPY, Compression.ZSTD, Compression.GZIP, Compression.NONE);

    private IcebergSinkKeys() {}

    static IcebergSinkDefinition read(SinkKeys.Entry entry) {
        YamlMap sink = entry.keys()
                .allowing(
                        "type",
                        "table",
                        "warehouse",
                        "catalog",
                        "partition-by",
                        "compression",
                        "roll",
                        "dead-letters",
                        "compact",
                        "retention",
                        "max-future",
                        "filter",
                        "columns");
        CatalogDefinition catalog = sink.find("catalog").isPresent() ? readCatalog(sink) : readLocalCatalog(sink);
        Rolling roll = Rolling.read(sink);
        return new IcebergSinkDefinition(
                entry.name(),
                entry.location(),
                sink.find("dead-letters").map(SinkLoader::readFolder).orElse(null),
                readTable(sink.require("table", "logs.web"), catalog),
                catalog,
                sink.items("partition-by").stream()
                        .map(IcebergSinkKeys::readPartition)
                        .toList(),
                sink.find("compression")
                        .map(value -> value.keyword(COMPRESSIONS))
                        .orElse(null),
                roll.bytes(),
                roll.age(),
                Compaction.read(sink),
                TimeLimits.read(sink));
    }

    private static String readTable(YamlValue value, CatalogDefinition catalog) {
        if (catalog.kind() == CatalogDefinition.Kind.HIVE) {
            return value.matching(
                            "\\w{1,128}\\.\\w{1,128}", "Use DATABASE.TABLE. Hive takes ASCII letters, digits and '_'.")
                    .toLowerCase(Locale.ROOT);
        }
        return value.matching(
                NAME_PART + "(\\." + NAME_PART + ")+",
                "Use NAMESPACE.TABLE, as in logs.web, with letters, digits, '_' and '-'.");
    }

    private static CatalogDefinition readLocalCatalog(YamlMap sink) {
        YamlValue warehouse = sink.require("warehouse", "lake");
        if (!Folder.isLocal(SinkLoader.readFolder(warehouse))) {
            throw warehouse
                    .location()
                    .error(
                            "a warehouse that is not on a local disk needs a 'catalog'. Add one, as in"
                                    + " catalog: {type: rest, uri: 'http://catalog:8181'}. Its type may be rest, hive or jdbc.");
        }
        return CatalogDefinition.inLocalWarehouse(warehouse.text());
    }

    private static CatalogDefinition readCatalog(YamlMap sink) {
        YamlMap catalog = readMap(sink.require("catalog", ""), "{type: rest, uri: 'http://catalog:8181'}");
        CatalogDefinition.Kind kind = catalog.require("type", "rest").keyword(CatalogDefinition.Kind.class);
        Map<String, String> properties = new TreeMap<>();
        catalog.find("properties")
                .ifPresent(given -> readMap(given, "{token: env:CATALOG_TOKEN}")
                        .entries()
                        .forEach(property -> {
                            if (!property.value().isScalar()) {
                                throw property.key()
                                        .location()
                                        .error("a catalog's property takes one value. Put it in single quotes.");
                            }
                            properties.put(
                                    property.key().text(), property.value().textOrEmpty());
                        }));
        Optional<YamlValue> warehouse = sink.find("warehouse");
        String name = catalog.find("name").map(YamlValue::text).orElse(CatalogDefinition.DEFAULT_NAME);
        return switch (kind) {
            // A REST catalog may know its warehouses by name.
            case REST ->
                new CatalogDefinition(
                        kind,
                        name,
                        readUri(
                                catalog.allowing("type", "uri", "properties"),
                                "(?i)https?://[^/\\s]+\\S*",
                                "'http://catalog:8181'"),
                        warehouse.map(YamlValue::text).orElse(null),
                        null,
                        properties);
            case HIVE ->
                new CatalogDefinition(
                        kind,
                        name,
                        MetastoreKeys.readUris(catalog.allowing("type", "uri", "principal", "properties")).stream()
                                .map(URI::toString)
                                .collect(Collectors.joining(",")),
                        warehouse.map(SinkLoader::readFolder).orElse(null),
                        MetastoreKeys.readPrincipal(catalog),
                        properties);
            case JDBC ->
                new CatalogDefinition(
                        kind,
                        name,
                        readUri(
                                catalog.allowing("type", "uri", "name", "properties"),
                                "jdbc:(postgresql:(?!//[^/?]*@)|sqlite:).+",
                                "'jdbc:postgresql://db:5432/iceberg' or 'jdbc:sqlite:catalog.db'"),
                        SinkLoader.readFolder(sink.require("warehouse", "s3://bucket/lake")),
                        null,
                        properties);
        };
    }

    /** Reads a mapping. Its error messages, like those of {@link #readUri}, leave out the value because it may hold a secret. */
    private static YamlMap readMap(YamlValue value, String example) {
        if (value.isScalar() && !value.isEmpty()) {
            throw value.location().error("'" + value.key() + "' needs keys and values, as in " + example + ".");
        }
        return value.map();
    }

    private static String readUri(YamlMap catalog, String form, String example) {
        YamlValue uri = catalog.require("uri", example);
        if (!uri.text().matches(form)) {
            throw uri.location().error("the catalog's 'uri' must look like " + example + ".");
        }
        return uri.text();
    }

    private static Partition readPartition(YamlValue item) {
        if (item.isScalar()) {
            return new Partition(item.location(), null, item.text(), Transform.IDENTITY, 0);
        }
        YamlMap partition = item.map().allowing("from", "transform", "name");
        String from = partition.require("from", "ts").text();
        Optional<YamlValue> given = partition.find("transform");
        Matcher parts = TRANSFORM.matcher(
                given.map(YamlValue::text).orElse("identity").strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw given.orElseThrow()
                    .invalid("Use identity, hour, day, month, year, bucket(N) or truncate(N), with an N of 1 or more.");
        }
        String word = parts.group(parts.group(1) == null ? 2 : 1);
        Transform transform = Transform.valueOf(word.toUpperCase(Locale.ROOT));
        return new Partition(
                partition.location(),
                partition.find("name").map(YamlValue::text).orElse(null),
                from,
                transform,
                parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)));
    }
}
