package io.logmill.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

class AlertsIT {
    @Test
    void eachAlertFiresOnItsTroubleAndOnNothingElse() {
        assertThat(Programs.run("promtool", "test", "rules", "src/test/resources/monitoring/alerts-test.yaml"))
                .contains("SUCCESS");
    }

    @Test
    void theDashboardsQueriesAreValid(@TempDir Path folder) throws IOException {
        List<Map<String, String>> rules =
                JsonMapper.shared()
                        .readTree(Path.of("helm/logmill/files/dashboard.json"))
                        .findValuesAsString("expr")
                        .stream()
                        .map(query -> Map.of(
                                "record",
                                "panel" + Integer.toUnsignedString(query.hashCode()),
                                "expr",
                                query.replace("$__rate_interval", "1m")))
                        .toList();
        Path file = Files.write(
                folder.resolve("rules.yaml"),
                JsonMapper.shared()
                        .writeValueAsBytes(Map.of("groups", List.of(Map.of("name", "dashboard", "rules", rules)))));
        assertThat(Programs.run("promtool", "check", "rules", file)).contains("SUCCESS: 10 rules");
    }
}
