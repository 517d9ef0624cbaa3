package io.logmill.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.logmill.storage.LocalFolder;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
    private static final String NUMBERS = "parser: {pattern: '(?<n>\\d+)'}\n";

    @TempDir
    Path home;

    @Test
    void aVersionThatFailsItsOwnTestsIsRefused() {
        String name = Service.addPipeline(home, NUMBERS);
        try (Service service = Service.start(home)) {
            service.edit(name, "parser: {pattern: '(?<n>[a-z]+)'}\ntests: [{input: '1', rows: [{n: 1}]}]");
            assertThat(service.status(name).get("problems").toString()).contains("rows: expected 1, got 0");
            assertThat(service.ingest(name, "1").get("rows").intValue()).isEqualTo(1);
        }
    }

    private String regions(String lastColumns, String partition) {
        return """
                parser: {type: delimited}
                columns: [id, region, %s]
                sinks: {lake: {type: files, path: '%s', partition-by: [%s]}}
                """.formatted(lastColumns, home.resolve("lake"), partition);
    }

    private String sinks(String... names) {
        return Stream.of(names)
                .map(name -> "%s: {type: files, path: '%s'}".formatted(name, home.resolve(name)))
                .collect(Collectors.joining(", ", NUMBERS + "sinks: {", "}"));
    }

    private List<String> stored(String sink) {
        return DuckDb.select("n", home.resolve(sink));
    }

    @Test
    void aNullableColumnCanBeAddedAndAnIncompatibleEditIsRefused() {
        String added = "{name: n, type: int32}, tag";
        String name = Service.addPipeline(home, regions("{name: n, type: int32}", "region"));
        try (Service service = Service.start(home)) {
            service.ingest(name, "1,west,5");
            service.edit(name, regions(added, "region"));
            service.ingest(name, "2,west,6,x");

            Map.of(
                            regions("n, tag", "region"),
                            "'n' changes from int32 to string",
                            regions(added + ", {name: more, required: true}", "region"),
                            "'more' is required",
                            regions(added, "tag"),
                            "partition-by changes",
                            "parser: [",
                            name + ".yaml:1: this is not valid YAML")
                    .forEach((edit, reason) -> {
                        service.edit(name, edit);
                        assertThat(service.get("/actuator/health").expect(200).body())
                                .contains("DEGRADED", reason);
                        assertThat(service.metric("logmill_reload_failed")).isEqualTo(1);
                    });
            service.ingest(name, "3,west,7,y");
            service.flush(name);
            assertThat(DuckDb.select("id, region, n, tag", home.resolve("lake")))
                    .containsExactly("1|west|5|null", "2|west|6|x", "3|west|7|y");

            Service.writePipeline(home, name, regions(added, "region"));
            await().until(() -> service.metric("logmill_reload_failed") == 0);
            assertThat(service.metric("logmill_reloads_total", "result=failure"))
                    .isEqualTo(4);
        }
    }

    /** As the kubelet does it: the files are links into a folder whose own link is swapped. */
    private void publishConfigMap(int version) throws IOException {
        Path pipelines = Files.createDirectories(home.resolve("pipelines"));
        Files.writeString(
                Files.createDirectory(pipelines.resolve(".." + version)).resolve("web.yaml"),
                "parser: {pattern: '(?<n>\\d+)(?<v" + version + ">)'}");
        Path link = Files.createSymbolicLink(pipelines.resolve("..data_tmp"), Path.of(".." + version));
        Files.move(link, pipelines.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
        new LocalFolder(pipelines).delete(".." + (version - 1));
    }

    @Test
    void configMapSwapsUnderLoadRefuseNothingAndLoseNothing() throws Exception {
        publishConfigMap(0);
        Files.createSymbolicLink(home.resolve("pipelines/web.yaml"), Path.of("..data/web.yaml"));
        AtomicInteger sent = new AtomicInteger();
        AtomicBoolean done = new AtomicBoolean();
        ExecutorService clients = Executors.newFixedThreadPool(3);
        try (Service service = Service.start(home)) {
            List<Future<?>> senders = IntStream.range(0, 3)
                    .<Future<?>>mapToObj(client -> clients.submit(() -> {
                        while (!done.get()) {
                            service.ingest("web", Integer.toString(sent.getAndIncrement()));
                        }
                    }))
                    .toList();
            for (int version = 1; version <= 4; version++) {
                publishConfigMap(version);
                String column = "\"v" + version + "\"";
                await().until(() -> service.status("web").toString().contains(column));
                service.flush("web");
            }
            done.set(true);
            for (Future<?> sender : senders) {
                sender.get();
            }
            service.flush("web");
            assertThat(DuckDb.select("count(*), count(DISTINCT n)", service.table("web")))
                    .containsExactly(sent + "|" + sent);
        } finally {
            done.set(true);
            clients.shutdown();
        }
    }

    @Test
    void aBadlyNamedFileHoldsNoOtherPipelineUp() {
        String name = Service.addPipeline(home, sinks("stays", "goes"));
        try (Service service = Service.start(home)) {
            Service.writePipeline(home, "a copy", "parser: {pattern: '(?<n>.*)'}");
            await().untilAsserted(() ->
                    assertThat(service.get("/actuator/health").body()).contains("DEGRADED", "a copy"));
            service.edit(name, sinks("stays", "comes"));
            service.ingest(name, "1");
            service.flush(name);
        }
        assertThat(stored("comes")).containsExactly("1");
    }

    @Test
    void aRemovedSinkGetsWhatCameBeforeAndAnAddedOneWhatComesAfter() {
        String name = Service.addPipeline(home, sinks("stays", "goes"));
        try (Service service = Service.start(home)) {
            service.ingest(name, "1");
            service.edit(name, sinks("stays", "comes"));
            service.ingest(name, "2");
            service.flush(name);
        }
        assertThat(List.of(stored("goes"), stored("stays"), stored("comes")))
                .containsExactly(List.of("1"), List.of("1", "2"), List.of("2"));
    }

    @Test
    void theBacklogOfADeadSinkGoesToTheSinkThatReplacesIt() throws IOException {
        Files.createFile(home.resolve("dead"));
        String name = Service.addPipeline(home, sinks("stays", "dead"));
        try (Service service = Service.start(home)) {
            service.ingest(name, "1");
            service.edit(name, sinks("stays", "spare"));
            service.flush(name);
            assertThat(List.of(stored("stays"), stored("spare"))).containsOnly(List.of("1"));
            await().until(() -> service.metric("logmill_spool_size_bytes") == 0);
        }
    }

    @Test
    void aRemovedPipelineDrainsOrKeepsItsSpoolUntilItReturns() throws IOException {
        Path dead = Files.createFile(home.resolve("dead"));
        String name = Service.addPipeline(home, sinks("works", "dead"));
        try (Service service = Service.start(home)) {
            service.ingest(name, "1");
            Files.delete(home.resolve("pipelines/" + name + ".yaml"));
            await().pollDelay(Duration.ofSeconds(1)).untilAsserted(() -> service.ingest(name, "2"));
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> service.get("/api/v1/pipelines/" + name).status() == 404);
            await().untilAsserted(() -> assertThat(stored("works")).containsExactly("1", "2"));

            Files.delete(dead);
            Service.writePipeline(home, name, "parser: [");
            await().untilAsserted(() -> assertThat(
                            service.post(name + "/records", "3").expect(503).detail())
                    .contains("not valid YAML"));
            Service.writePipeline(home, name, sinks("works", "dead"));
            service.flushEventually(name);
            assertThat(List.of(stored("works"), stored("dead"))).containsOnly(List.of("1", "2"));
        }
    }

    @Test
    void pipelinesMayNotShareABufferTopic() {
        Service.addPipeline(home, NUMBERS + "buffer: {type: kafka, topic: t}");
        Service.addPipeline(home, NUMBERS + "buffer: {type: kafka, topic: t}");
        assertThatThrownBy(() -> Service.start(home))
                .rootCause()
                .hasMessageContaining("already has the buffer topic 't'");
    }
}
