package io.logmill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.AccessLogs;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Names;
import io.logmill.testing.PackagedService;
import io.logmill.testing.Service;
import io.logmill.testing.TestHdfs;
import io.logmill.testing.TestKafka;
import io.logmill.testing.TestKudu;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar, used as the README says. */
class MainJobIT {
    @TempDir
    Path home;

    @Test
    void theJarAloneServesTheBuiltInPipelineOnLoopback() throws Exception {
        try (PackagedService service = new PackagedService(home).start()) {
            service.ingest("access-log", String.join("\n", AccessLogs.lines(3)));
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(DuckDb.select("path, bytes, dt", service.table("access-log")))
                            .containsExactly(
                                    "/page/0|null|2025-05-06", "/page/1|1|2025-05-06", "/page/2|2|2025-05-06"));
            assertThat(service.get("/actuator/health").json().get("status").stringValue())
                    .isEqualTo("UP");
            assertThatThrownBy(() -> new Socket("127.0.0.2", service.port()).close())
                    .isInstanceOf(IOException.class);

            Process cat = PackagedService.command(home, "cat", "data/tables/access-log")
                    .redirectErrorStream(true)
                    .start();
            assertThat(cat.inputReader().lines()).hasSize(3).allMatch(line -> line.startsWith("{\"client\":"));
            Process second = PackagedService.command(home, "--server.port=0")
                    .redirectErrorStream(true)
                    .start();
            assertThat(second.inputReader().lines()).anyMatch(line -> line.contains("in use by another Logmill"));
            assertThat(second.waitFor()).isEqualTo(1);
            assertThat(service.log()).doesNotContain("WARN", "ERROR");
        }
    }

    @Test
    void aBadPipelineEndsTheServiceWithItsMessage() throws Exception {
        Service.writePipeline(home, "web", "parser: {pattern: x}\nsink: {}");
        Process process = PackagedService.command(home, "serve", "--server.port=0")
                .redirectErrorStream(true)
                .start();
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                .contains("web.yaml:2: unknown key 'sink'")
                .doesNotContain("\tat ");
        assertThat(process.waitFor()).isEqualTo(2);
    }

    @Test
    void acknowledgedLinesSurviveAKillAndShutdownCommitsThem() {
        String name = Service.addPipeline(home, "parser: {pattern: '(?<n>\\d+)'}");
        try (PackagedService service = new PackagedService(home).start()) {
            service.ingest(name, "1\n2\n3\n4\n5");
            await().until(() -> !DuckDb.files(service.table(name), ".staged").isEmpty());
            service.kill();
            assertThat(DuckDb.select("n", service.table(name))).isEmpty();
            service.start().ingest(name, "6");
            service.stop();
            assertThat(DuckDb.select("n", service.table(name))).containsExactlyInAnyOrder("1", "2", "3", "4", "5", "6");
            assertThat(DuckDb.files(service.table(name), ".staged")).isEmpty();
        }
    }

    @Test
    void httpAndKafkaReachKuduAndAnHdfsNameService() throws IOException {
        String topic = TestKafka.createTopic(2);
        String table = Names.unique("table");
        String folder = "hdfs://" + TestHdfs.NAME_SERVICE + "/" + table;
        String name = Service.addPipeline(home, AccessLogs.pipeline(topic, folder, table));
        List<String> lines = new ArrayList<>(AccessLogs.lines(2_000));
        lines.add(700, "cut off \"GET");
        try (PackagedService service = new PackagedService(home, TestKafka.setting())) {
            service.builder()
                    .environment()
                    .put(
                            "HADOOP_CONF_DIR",
                            TestHdfs.writeClientConfiguration(home.resolve("hadoop"))
                                    .toString());
            service.start().ingest(name, String.join("\n", lines));
            TestKafka.send(lines.stream()
                    .map(line -> new ProducerRecord<>(topic, line, line))
                    .toList());
            service.flush(name);

            Path lake = TestHdfs.download(folder, home);
            assertThat(DuckDb.select("count(*), count(bytes), sum(bytes), count(*) FILTER (dt = '2025-05-06')", lake))
                    .containsExactly("4000|3600|3600000|2880");
            assertThat(TestKudu.scan(table, "ts", "path", "bytes"))
                    .containsExactlyInAnyOrderElementsOf(DuckDb.select("ts, path, bytes", lake));
            assertThat(DuckDb.deadLetters("raw", lake)).containsExactly(lines.get(700), lines.get(700));
            assertThat(DuckDb.deadLetters("raw", service.kuduDeadLetters(name)))
                    .containsExactly(lines.get(700), lines.get(700));
            assertThat(service.metric("logmill_dead_letters_total")).isEqualTo(2);
        }
    }

    @Test
    void partitionFoldersAreUtf8WhateverTheLocale() throws IOException {
        String name = Service.addPipeline(
                home,
                "parser: {pattern: '(?<n>.) (?<p>.*)'}\nsinks: {lake: {type: files, path: lake, partition-by: [p]}}");
        try (PackagedService service = new PackagedService(home)) {
            service.builder().environment().put("LC_ALL", "C");
            service.start().ingest(name, "1 café");
            service.flush(name);
        }
        assertThat(DuckDb.select("p", home.resolve("lake"))).containsExactly("café");
        ProcessBuilder cat = PackagedService.command(home, "cat", "lake");
        cat.environment().put("LC_ALL", "C");
        assertThat(cat.start().inputReader(UTF_8).lines()).containsExactly("{\"n\":\"1\",\"p\":\"café\"}");
    }
}
