package io.logmill.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.DuckDb;
import io.logmill.testing.PackagedService;
import io.logmill.testing.Service;
import io.logmill.testing.Unchecked;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Overloads the packaged jar, which has 512 MB of heap and ends on running out of it, while a bystander checks that
 * health and another pipeline go on. -Dsoak.scale=10 multiplies the input.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OverloadIT {
    private static final int SCALE = Integer.getInteger("soak.scale", 1);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private PackagedService service;
    private Path home;

    @BeforeAll
    void start(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        home = folder;
        String words = "parser: {pattern: '(?<id>\\d+) (?<text>\\S+)'}\n";
        for (String name : List.of("bystander", "crowd", "bad", "huge")) {
            Service.writePipeline(home, name, words);
        }
        Service.writePipeline(home, "slow", "parser: {pattern: '^open (?<path>(/([\\w.-]+)*)+) ok\\1?$'}");
        Service.writePipeline(home, "wide", words + "sinks: {lake: {type: files, path: wide, partition-by: [text]}}");
        service = new PackagedService(home).start();
    }

    @AfterAll
    void stop() {
        threads.shutdownNow();
        service.close();
    }

    /** Has each client post its batches, retrying on 503 as shippers do, and flushes. */
    private void overload(String pipeline, int clients, int batches, IntFunction<byte[]> body, String... headers)
            throws Exception {
        long start = System.nanoTime();
        Future<?> load = threads.submit(() -> {
            IntStream.range(0, clients)
                    .mapToObj(client -> threads.submit(() -> IntStream.range(0, batches)
                            .forEach(batch -> post(pipeline, body.apply(client * batches + batch), headers))))
                    .toList()
                    .forEach(client -> Unchecked.get(client::get));
            await().atMost(Duration.ofMinutes(20)).untilAsserted(() -> service.flush(pipeline));
        });
        do {
            service.get("/actuator/health").expect(200);
            service.ingest("bystander", "1 a");
            service.flush("bystander");
            Thread.sleep(250);
        } while (!load.isDone());
        load.get();
        System.out.printf("Soak: %s at scale %d took %.1f s%n", pipeline, SCALE, (System.nanoTime() - start) / 1e9);
    }

    private void post(String pipeline, byte[] body, String... headers) {
        await().atMost(Duration.ofMinutes(10)).pollDelay(Duration.ZERO).until(() -> {
            Service.Reply reply = service.post(pipeline + "/records", body, headers);
            assertThat(reply.status()).as(reply.body()).isIn(200, 503);
            return reply.status() == 200;
        });
    }

    @Test
    void fiftyClientsPostTenMegabytesAtOnce() throws Exception {
        byte[] body = IntStream.range(0, 40_000)
                .mapToObj(n -> n + " " + (n + "x").repeat(200).substring(0, 256) + "\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8);
        overload("crowd", 50, SCALE, batch -> body);
        assertThat(DuckDb.select("count(*), sum(id::BIGINT)", service.table("crowd")))
                .containsExactly(2_000_000L * SCALE + "|" + 50L * SCALE * 39_999 * 20_000);
    }

    @Test
    void aBatchOfNothingButBadLines() throws Exception {
        overload("bad", 1, 1, batch -> "x\n".repeat(1_000_000 * SCALE).getBytes(UTF_8));
        assertThat(DuckDb.deadLetters("count(*), count(DISTINCT index)", service.table("bad")))
                .containsExactly(1_000_000 * SCALE + "|" + 1_000_000 * SCALE);
    }

    @Test
    void batchesOfSlowLines() throws Exception {
        overload(
                "slow",
                8,
                1,
                batch -> ("open /srv/" + "a".repeat(40) + "+ ok\n")
                        .repeat(500 * SCALE)
                        .getBytes(UTF_8));
        assertThat(DuckDb.deadLetters("count(*)", service.table("slow")))
                .containsExactly(Integer.toString(4_000 * SCALE));
    }

    @Test
    void recordsAsLargeAsARequest() throws Exception {
        String record = "x".repeat(60 << 20);
        byte[] body = ("[\"1 a\", \"" + record + "\", \"2 b\"]").getBytes(UTF_8);
        overload("huge", 6, 1, batch -> body, "Content-Type", "application/json");
        assertThat(DuckDb.select("id", service.table("huge"))).hasSize(12);
        service.replay("huge");
        assertThat(service.deadLetters("huge", "reason=record_too_large")).hasSize(6);
        assertThat(DuckDb.files(service.table("huge"), ".jsonl").stream()
                        .mapToLong(file -> file.toFile().length())
                        .sum())
                .isGreaterThan(6L * record.length());
    }

    @Test
    void aPartitionColumnWithThousandsOfValues() throws Exception {
        int values = 5_000 * SCALE;
        overload(
                "wide",
                1,
                1,
                batch -> IntStream.range(0, 4 * values)
                        .mapToObj(n -> n + " v" + n % values + "\n")
                        .collect(Collectors.joining())
                        .getBytes(UTF_8));
        assertThat(DuckDb.select("count(*), count(DISTINCT id), count(DISTINCT text)", home.resolve("wide")))
                .containsExactly(4 * values + "|" + 4 * values + "|" + values);
    }
}
