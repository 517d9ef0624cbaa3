package io.logmill.sink;

import io.logmill.config.yaml.YamlMap;
import io.logmill.config.yaml.YamlValue;
import java.time.Duration;

/** The size at which a sink ends a data file, and the longest time before it commits. */
public record Rolling(long bytes, Duration age) {
    public static final Rolling DEFAULT = new Rolling(128L << 20, Duration.ofMinutes(5));

    public static Rolling read(YamlMap sink) {
        YamlMap roll = sink.map("roll").allowing("size", "age");
        return new Rolling(
                roll.find("size").map(YamlValue::bytes).orElse(DEFAULT.bytes),
                roll.find("age").map(YamlValue::duration).orElse(DEFAULT.age));
    }
}
