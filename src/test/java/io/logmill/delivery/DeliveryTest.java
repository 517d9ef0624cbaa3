package io.logmill.delivery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.storage.LocalFolder;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What senders can rely on, with the spool and local files. */
class DeliveryTest {
    private static final String NUMBERS = "parser: {pattern: '(?<n>\\d+)'}\n";

    @TempDir
    Path home;

    private String sink(String name, String moreKeys) {
        return "%s: {type: files, path: '%s', %s}".formatted(name, home.resolve(name), moreKeys);
    }

    @Test
    void aRetryIsStoredOnceAndEqualLinesWithoutAKeyAreNotMerged() {
        String name = Service.addPipeline(home, NUMBERS);
        JsonNode first;
        try (Service service = Service.start(home)) {
            first = service.ingest(name, "1\nbad", "Idempotency-Key", "a");
            assertThat(service.ingest(name, "1\nbad", "idempotency-key", "a")).isEqualTo(first);
            assertThat(service.post(name + "/records", "9", "Idempotency-Key", "a")
                            .expect(422)
                            .detail())
                    .contains("another body");
            assertThat(service.metric("logmill_records_total")).isEqualTo(2);
        }
        try (Service service = Service.start(home)) {
            assertThat(service.ingest(name, "1\nbad", "Idempotency-Key", "a")).isEqualTo(first);
            service.ingest(name, "1\nbad", "Idempotency-Key", "b");
            service.ingest(name, "2");
            service.ingest(name, "2");
            service.flush(name);
            assertThat(DuckDb.select("n", service.table(name))).containsExactlyInAnyOrder("1", "1", "2", "2");
            assertThat(service.deadLetters(name, "")).hasSize(2);
        }
    }

    @Test
    void aFullSpoolRefusesABatchWholeAndOtherSinksAndPipelinesGoOn() throws IOException {
        Path down = Files.createFile(home.resolve("down"));
        String name = Service.addPipeline(
                home, NUMBERS + "sinks: {" + sink("down", "") + ", " + sink("up", "roll: {age: 50ms}") + "}");
        String other = Service.addPipeline(home, NUMBERS);
        String line = "1".repeat(999) + "\n";
        try (Service service = Service.start(home, "--logmill.limits.spool-size=12KB")) {
            service.ingest(name, line.repeat(7));
            Service.Reply refusal =
                    service.post(name + "/records", line.repeat(10)).expect(503);
            assertThat(refusal.detail()).contains("spool is full");
            assertThat(refusal.headers().firstValue("Retry-After")).isPresent();
            assertThat(service.post(name + "/records", line.repeat(13))
                            .expect(413)
                            .detail())
                    .contains("spool-size");
            await().untilAsserted(() ->
                    assertThat(DuckDb.select("n", home.resolve("up"))).hasSize(7));
            await().untilAsserted(() -> assertThat(
                            service.get("/actuator/health").expect(200).body())
                    .contains("DEGRADED", "Sink down"));
            service.get("/actuator/health/readiness").expect(200);

            // Far more than its spool holds, with a roll age of five minutes: only early commits make room.
            for (int batch = 0; batch < 10; batch++) {
                await().untilAsserted(() -> service.ingest(other, line.repeat(5)));
            }

            Files.delete(down);
            await().untilAsserted(() -> service.ingest(name, line.repeat(10)));
            service.flush(name);
            assertThat(DuckDb.select("n", down)).hasSize(17);
            assertThat(DuckDb.select("n", home.resolve("up"))).hasSize(17);
        }
    }

    @Test
    void silenceClosesFilesAndTwoPatternsShareThem() {
        String name = Service.addPipeline(
                home,
                "parser: {patterns: ['a (?<n>\\d+)', 'b=(?<n>\\d+)']}\nsinks: {" + sink("lake", "roll: {age: 5s}")
                        + "}");
        try (Service service = Service.start(home)) {
            IntStream.range(0, 100).forEach(n -> service.ingest(name, (n % 2 == 0 ? "a " : "b=") + n));
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() ->
                            assertThat(DuckDb.select("n", home.resolve("lake"))).hasSize(100));
            assertThat(DuckDb.files(home.resolve("lake"), ".parquet")).hasSizeLessThanOrEqualTo(2);
        }
    }

    @Test
    void dataFilesMayBeMovedAndStrangersFilesAreLeftAlone() throws IOException {
        String name = Service.addPipeline(home, NUMBERS + "sinks: {" + sink("lake", "") + "}");
        Path otherHome = home.resolve("other");
        Service.writePipeline(otherHome, name, Files.readString(home.resolve("pipelines/" + name + ".yaml")));
        try (Service other = Service.start(otherHome)) {
            other.ingest(name, "7");
            await().until(() -> DuckDb.files(home.resolve("lake"), ".staged").size() == 1);
            try (Service service = Service.start(home)) {
                service.ingest(name, "1");
            }
            Files.delete(DuckDb.files(home.resolve("lake"), ".parquet").get(0));
            Path empty = Files.createFile(home.resolve("lake/empty.parquet"));
            try (Service service = Service.start(home)) {
                service.ingest(name, "2");
            }
            Files.delete(empty);
            other.flush(name);
            assertThat(other.metric("logmill_sink_retries_total")).isZero();
        }
        assertThat(DuckDb.select("n", home.resolve("lake"))).containsExactlyInAnyOrder("2", "7");
    }

    @Test
    void openFilesThatSomeoneDeletesAreWrittenAgain() throws IOException {
        String name = Service.addPipeline(home, NUMBERS);
        try (Service service = Service.start(home)) {
            service.ingest(name, "1");
            service.flush(name);
            service.ingest(name, "2");
            await().until(() -> !DuckDb.files(service.table(name), ".staged").isEmpty());
            new LocalFolder(service.table(name)).delete("_logmill");
            service.flush(name);
            assertThat(DuckDb.select("n", service.table(name))).containsExactlyInAnyOrder("1", "2");
        }
    }

    @Test
    void damageInTheSpoolIsReportedAndTheRestIsDelivered() throws IOException {
        Path down = Files.createFile(home.resolve("lake"));
        String name = Service.addPipeline(home, NUMBERS + "sinks: {" + sink("lake", "") + "}");
        try (Service service = Service.start(home)) {
            List.of("1", "22222222", "3").forEach(line -> service.ingest(name, line));
        }
        Path segment = DuckDb.files(home, ".segment").get(0);
        Files.writeString(
                segment, Files.readString(segment, ISO_8859_1).replace("22222222", "22229222") + "torn", ISO_8859_1);
        Files.delete(down);
        try (Service service = Service.start(home)) {
            service.flush(name);
            assertThat(DuckDb.select("n", down)).containsExactly("1", "3");
            assertThat(service.metric("logmill_spool_damaged_total")).isEqualTo(1);
            assertThat(Files.readString(
                            DuckDb.files(service.spool(name), ".damaged").get(0), ISO_8859_1))
                    .endsWith("22229222");
        }
    }
}
