package io.logmill.config;

import io.logmill.config.yaml.Location;
import io.logmill.config.yaml.YamlMap;
import io.logmill.config.yaml.YamlValue;
import java.time.Duration;
import java.util.List;

/**
 * A pipeline's {@code transform}.
 *
 * @param columns the columns of the rows that the program prints
 */
public record TransformDefinition(
        Location location, List<String> command, List<ColumnDefinition> columns, Duration timeout, int retries) {
    /** With this timeout, three attempts end within the 30 s after which shippers send a request again. */
    private static final Duration TIMEOUT = Duration.ofSeconds(8);

    static TransformDefinition read(YamlMap transform) {
        transform.allowing("command", "columns", "timeout", "retries");
        YamlValue command = transform.require("command", "[python3, split.py]");
        if (command.isScalar() && command.text().contains(" ")) {
            throw command.invalid(
                    "It runs without a shell, so list the program and each argument, as in [python3, split.py].");
        }
        List<ColumnDefinition> columns = ColumnLoader.read(
                transform.require("columns", "[word, {name: n, type: int32}]").items(), List.of());
        if (columns.stream().anyMatch(ColumnDefinition::isWildcard)) {
            throw transform.location().error("'*' cannot know what the program prints. List the transform's columns.");
        }
        return new TransformDefinition(
                transform.location(),
                command.items().stream().map(YamlValue::textOrEmpty).toList(),
                columns,
                transform.find("timeout").map(YamlValue::duration).orElse(TIMEOUT),
                transform.find("retries").map(value -> value.integer(0, 10)).orElse(2));
    }
}
