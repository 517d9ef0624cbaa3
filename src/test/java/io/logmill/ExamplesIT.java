package io.logmill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.storage.Folder;
import io.logmill.testing.AccessLogs;
import io.logmill.testing.Commands;
import io.logmill.testing.Docs;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Names;
import io.logmill.testing.Peers;
import io.logmill.testing.Programs;
import io.logmill.testing.Service;
import io.logmill.testing.TestHdfs;
import io.logmill.testing.TestKudu;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's commands against the packaged jar. Only hosts, ports and paths are replaced. ReadmeIT runs the README's. */
class ExamplesIT {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path home;

    private static String aimedAt(Service service, String example) {
        return example.replace("localhost:8080", "127.0.0.1:" + service.port());
    }

    @Test
    void yourOwnLogsAreBackfilled() throws IOException {
        String hdfs = TestHdfs.newFolder();
        String table = Names.unique("table");
        String line = "192.0.2.8 [06/May/2025:10:00:00 +0000] %d -\n";
        Service.writePipeline(
                home,
                "web",
                Docs.example("docs/guides/kafka-to-kudu-and-hdfs.md", "# pipelines/web.yaml")
                        .replace("hdfs://namenode:8020", hdfs)
                        .replace("kudu:7051", TestKudu.masters())
                        .replace("table: web", "table: " + table));
        Files.writeString(home.resolve("access.log.1"), line.formatted(202));
        try (OutputStream raw = Folder.at(hdfs).create("raw/web/day")) {
            raw.write(line.formatted(203).getBytes(UTF_8));
        }
        Docs.shell(
                home,
                Docs.example("docs/load.md", " load ")
                        .replace("/var/log/nginx/", "")
                        .replace("hdfs://namenode:8020", hdfs));
        assertThat(TestKudu.scan(table, "status")).containsExactlyInAnyOrder("202", "203");
        assertThat(DuckDb.select("status", TestHdfs.download(hdfs + "/warehouse/web", home)))
                .containsExactlyInAnyOrder("202", "203");
    }

    @Test
    void theImportsWritePipelinesThatParse() throws IOException {
        Files.createDirectory(home.resolve("pipelines"));
        Files.writeString(home.resolve("agent.properties"), """
                a.sinks = k
                a.sinks.k.type = org.apache.kudu.flume.sink.KuduSink
                a.sinks.k.masterAddresses = kudu:7051
                a.sinks.k.tableName = events
                a.sinks.k.producer = org.apache.kudu.flume.sink.RegexpKuduOperationsProducer
                a.sinks.k.producer.pattern = (?<id>[0-9]+),(?<name>.*)
                """.replace("kudu:7051", TestKudu.masters()));
        Files.writeString(home.resolve("create-table.sql"), """
                CREATE TABLE web (id INT, name STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.RegexSerDe'
                WITH SERDEPROPERTIES ('input.regex' = '([0-9]+),(.*)');
                """);
        Docs.shell(home, Docs.example("docs/migration.md", "import flume"));
        assertThat(List.of("events", "web", "orders"))
                .allSatisfy(name -> assertThat(Commands.run(
                                        "7,seven\n".getBytes(UTF_8),
                                        "parse",
                                        home.resolve("pipelines/" + name + ".yaml"))
                                .ok())
                        .contains("\"name\":\"seven\""));
    }

    @Test
    void flumeShipsAFileAndItsEventsAreTaken() throws Exception {
        Service.writePipeline(
                home, "web", "parser: {pattern: '(?<line>.*)'}\ncolumns: [line, {name: host, from: meta.header.host}]");
        List<String> lines = AccessLogs.lines(20);
        Path log = Files.write(home.resolve("access.log"), lines);
        try (Service service = Service.start(home)) {
            Path agent = Files.writeString(
                    home.resolve("agent.properties"),
                    aimedAt(service, Docs.example("docs/shippers.md", "TAILDIR"))
                            .replace("/var/log/nginx/access.log", log.toString()));
            Process flume = new ProcessBuilder(
                            Programs.jdkTool("java").toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-Duser.home=" + home,
                            "-cp",
                            Peers.classPath("flume"),
                            "org.apache.flume.node.Application",
                            "--name",
                            "a1",
                            "--conf-file",
                            agent.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(home.resolve("flume.log").toFile())
                    .start();
            try {
                await().atMost(Duration.ofMinutes(2))
                        .until(() -> service.status("web").at("/counts/records").asInt() >= lines.size());
            } finally {
                flume.destroyForcibly().waitFor();
            }
            Docs.shell(home, aimedAt(service, Docs.example("docs/shippers.md", "curl ")));
            service.flush("web");
            assertThat(DuckDb.select("if(line = 'one line', host, line)", service.table("web")))
                    .containsExactlyInAnyOrderElementsOf(
                            Stream.concat(lines.stream(), Stream.of("web-1")).toList());
        }
    }
}
