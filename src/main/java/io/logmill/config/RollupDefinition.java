package io.logmill.config;

import io.logmill.config.yaml.Location;
import io.logmill.config.yaml.YamlMap;
import io.logmill.config.yaml.YamlValue;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file sink's {@code rollup}. */
public record RollupDefinition(
        Location location, List<String> groupBy, @Nullable Bucket bucket, List<Measure> aggregates) {
    /** A time, rounded down to a multiple of {@code every} since 1970. */
    public record Bucket(String name, String from, Duration every) {}

    /** One aggregate of the rollup. If {@code from} is null, the function gets a 1 for each row. */
    public record Measure(
            String name, String function, @Nullable String from) {}

    public static RollupDefinition read(YamlMap rollup) {
        rollup.allowing("group-by", "bucket", "aggregates");
        return new RollupDefinition(
                rollup.location(),
                rollup.items("group-by").stream().map(YamlValue::text).toList(),
                rollup.find("bucket").map(value -> readBucket(value.map())).orElse(null),
                rollup.require("aggregates", "[{name: hits, function: count}]").items().stream()
                        .map(value -> readMeasure(value.map()))
                        .toList());
    }

    private static Bucket readBucket(YamlMap bucket) {
        bucket.allowing("name", "from", "every");
        YamlValue from = bucket.require("from", "ts");
        return new Bucket(
                ColumnLoader.readName(bucket.find("name").orElse(from)),
                from.text(),
                bucket.require("every", "1m").duration());
    }

    private static Measure readMeasure(YamlMap measure) {
        measure.allowing("name", "function", "from");
        String function = measure.require("function", "sum").text().toLowerCase(Locale.ROOT);
        return new Measure(
                ColumnLoader.readName(measure.require("name", "total")),
                function,
                function.equals("count") && measure.find("from").isEmpty()
                        ? null
                        : measure.require("from", "bytes").text());
    }

    /** Whether the rows of an earlier rollup can be merged with this one's. */
    public boolean continues(RollupDefinition earlier) {
        return groupBy.equals(earlier.groupBy)
                && Objects.equals(bucket, earlier.bucket)
                && aggregates.containsAll(earlier.aggregates);
    }
}
