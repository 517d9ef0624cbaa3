package io.logmill.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.DuckDb;
import io.logmill.testing.PackagedService;
import io.logmill.testing.Ports;
import io.logmill.testing.Programs;
import io.logmill.testing.Service;
import io.logmill.testing.SyslogSender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A process of its own, since a JVM cannot change its environment. */
class EnvironmentIT {
    @Test
    void valuesAreUsedAndNeverShown(@TempDir Path home) throws IOException {
        Path lake = Files.createFile(home.resolve("hush-hush"));
        int port = Ports.free();
        String yaml = """
        parser: {pattern: '(?<text>.*)'}
        columns: [text, {name: kept, expr: '"${env:LAKE}"'}]
        syslog: {tcp: '${env:PORT}'}
        sinks:
          lake:
            type: files
            path: ${env:LAKE}/${env:EMPTY:-web}
            filter: 'kept == "${env:LAKE}"'
        """;
        Service.writePipeline(home, "web", yaml);
        Map<String, String> environment = Map.of("LAKE", lake.toString(), "PORT", "" + port, "EMPTY", "");
        try (PackagedService service = new PackagedService(home, "--logmill.flush-timeout=2s")) {
            service.builder().environment().putAll(environment);
            service.start();
            SyslogSender.connect(port).send("line\n").close();
            await().until(() -> service.status("web").get("problems").toString().contains("${env:LAKE}"));
            String shown = service.post("web/flush", "").expect(503).body()
                    + service.status("web")
                    + service.get("/actuator/health").body()
                    + service.get("/api/v1/pipelines/web/file").body()
                    + service.get("/actuator/prometheus").body();
            assertThat(shown).contains("${env:LAKE}/web").doesNotContain("hush-hush");
            Files.delete(lake);
            service.flushEventually("web");
            assertThat(DuckDb.select("*", lake.resolve("web"))).containsExactly("line|${env:LAKE}");
            service.edit("web", yaml.replace("'${env:PORT}'", "'${env:LAKE}'"));
            assertThat(service.status("web").toString()).contains("'tcp' cannot be '${env:LAKE}'");
            assertThat(service.log()).contains("${env:LAKE}", "${env:PORT}").doesNotContain("hush-hush");
        }
    }

    @ParameterizedTest
    @MethodSource
    void aValueStaysHiddenWhenAMessageShortensOrEscapesIt(String value, @TempDir Path home) throws IOException {
        Path pipeline = Files.writeString(home.resolve("web.yaml"), """
        parser: {pattern: '(?<text>.*)'}
        sinks: {lake: {type: files, path: /lake, columns: ['${env:SECRET}']}}
        """);
        Programs.Result check = Programs.attempt(
                Map.of("SECRET", value), Programs.jdkTool("java"), "-jar", "target/logmill.jar", "check", pipeline);
        assertThat(check.output())
                .contains("the sink wants the column '${env:SECRET}")
                .doesNotContain("hush");
    }

    static Stream<String> aValueStaysHiddenWhenAMessageShortensOrEscapesIt() {
        return Stream.of("hush_".repeat(20), "hush\tup", "hush\tup...".repeat(20));
    }

    @Test
    void ddlHidesWholeWordsHoweverItSpellsThem(@TempDir Path home) throws IOException {
        Path pipeline = Files.writeString(home.resolve("web.yaml"), """
        parser: {pattern: '(?<product>.*)'}
        sinks: {lake: {type: files, path: '/${env:STAGE}/pre${env:STAGE}2/${env:ODD}'}}
        """);
        assertThat(Programs.run(
                        Map.of("STAGE", "prod", "ODD", "it's//odd"),
                        Programs.jdkTool("java"),
                        "-jar",
                        "target/logmill.jar",
                        "ddl",
                        pipeline))
                .contains("`product`", "/${env:STAGE}/pre${env:STAGE}2/${env:ODD}");
    }
}
