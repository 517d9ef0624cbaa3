package io.logmill.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.DuckDb;
import io.logmill.testing.Names;
import io.logmill.testing.Service;
import io.logmill.testing.TestKafka;
import io.logmill.testing.TestKudu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaSourceIT {
    private static final String PAIRS =
            "parser: {pattern: '(?<word>\\S+) (?<n>\\S+)'}\ncolumns: [word, {name: n, type: int32}]\n";

    @TempDir
    Path home;

    private String topic = TestKafka.createTopic(2);
    private String name;

    private Service start(String yaml, String... settings) {
        name = name == null ? Names.unique("pipeline") : name;
        Service.writePipeline(home, name, yaml + "\nkafka: {topics: [" + topic + "]}");
        return Service.start(
                home,
                Stream.concat(Stream.of(TestKafka.setting()), Stream.of(settings))
                        .toArray(String[]::new));
    }

    private List<String> stored(Service service) {
        service.flush(name);
        return DuckDb.select("*", service.table(name));
    }

    @Test
    void aNewGroupReadsFromTheStartAndCountsTombstones() {
        TestKafka.send(topic, "a 1", null, "b 2");
        try (Service service = start(PAIRS)) {
            assertThat(stored(service)).containsExactly("a|1", "b|2");
            assertThat(service.metric("logmill_records_total", "source=kafka", "outcome=skipped"))
                    .isEqualTo(1);
            assertThat(TestKafka.committed(name, topic)).isEqualTo(3);
        }
    }

    @Test
    void onlyWhatTheSinksHoldIsCommittedAndShutdownCommitsTheRest() {
        TestKafka.send(topic, "a 1\nb 2");
        try (Service service = start(PAIRS)) {
            await().until(() -> service.metric("logmill_records_total", "source=kafka") == 2);
            await().during(Duration.ofSeconds(1)).until(() -> TestKafka.committed(name, topic) == 0);
            assertThat(service.metric("logmill_sink_lag")).isEqualTo(1);
        }
        assertThat(TestKafka.committed(name, topic)).isEqualTo(1);
        TestKafka.send(topic, "c 3");
        try (Service service = start(PAIRS)) {
            assertThat(stored(service)).containsExactlyInAnyOrder("a|1", "b|2", "c|3");
        }
    }

    @Test
    void aSinkSkipsWhatItHasWhenTheGroupIsBehind() throws Exception {
        TestKafka.send(topic, "a 1", "b 2");
        try (Service service = start(PAIRS)) {
            service.flush(name);
        }
        TestKafka.admin().deleteConsumerGroups(List.of("logmill." + name)).all().get();
        TestKafka.send(topic, "c 3");
        try (Service service = start(PAIRS)) {
            assertThat(stored(service)).containsExactlyInAnyOrder("a|1", "b|2", "c|3");
        }
    }

    @Test
    void aStackTraceIsJoinedAcrossMessagesOfOneKeyAndHeldUntilItEnds() {
        String yaml =
                "framing: {type: multiline, start: '^\\d{4}-', timeout: %s}\nparser: {pattern: '(?<t>.*)', dot-all: true}\n"
                        + "sinks: {lake: {type: files, path: '%s', roll: {age: 100ms}}}";
        Path lake = home.resolve("lake");
        TestKafka.send(Stream.of("2025-05-06 ERROR boom", "\tat demo.Cart.add(Cart.java:9)", "2025-05-06 INFO fine")
                .map(line -> new ProducerRecord<>(topic, 0, "a", line))
                .toList());
        try (Service service = start(yaml.formatted("1h", lake))) {
            await().until(() -> TestKafka.committed(name, topic) == 2);
            await().during(Duration.ofSeconds(1)).until(() -> TestKafka.committed(name, topic) == 2);
            assertThat(service.metric("logmill_records_total", "source=kafka")).isEqualTo(1);
        }
        TestKafka.send(List.of(
                new ProducerRecord<>(topic, 0, "b", "\tof another key"), new ProducerRecord<>(topic, 0, "a", "still")));
        try (Service service = start(yaml.formatted("200ms", lake))) {
            await().atMost(Duration.ofMinutes(1)).until(() -> TestKafka.committed(name, topic) == 5);
            service.flush(name);
        }
        assertThat(DuckDb.select("t", lake))
                .containsExactlyInAnyOrder(
                        "2025-05-06 ERROR boom\n\tat demo.Cart.add(Cart.java:9)",
                        "2025-05-06 INFO fine\nstill",
                        "\tof another key");
    }

    @Test
    void valuesMayBeAShippersEnvelopes() {
        TestKafka.send(topic, "{\"message\":\"a 1\",\"log\":{\"file\":{\"path\":\"/a.log\"}}}", "b 2");
        name = Service.addPipeline(
                home,
                PAIRS.replace("[word,", "[{name: file, from: meta.header.log.file.path},") + "kafka: {topics: [" + topic
                        + "], format: json}");
        try (Service service = Service.start(home, TestKafka.setting())) {
            assertThat(stored(service)).containsExactly("/a.log|1");
            assertThat(DuckDb.deadLetters("raw, reason", service.table(name))).containsExactly("b 2|bad_envelope");
        }
    }

    @Test
    void aReplayTakesTheYearFromTheOriginalArrival() {
        long arrived = Instant.parse("2021-01-01T00:00:03Z").toEpochMilli();
        topic = TestKafka.createTopic(
                new NewTopic(Names.unique("topic"), 1, (short) 1).configs(Map.of("retention.ms", "-1")));
        TestKafka.send(List.of(new ProducerRecord<>(topic, 0, arrived, null, "Dec 31 23:59:58")));
        String yaml = "parser: {pattern: '(?<t>.*)'}\ncolumns: [{name: t, type: timestamp, format: '%s'}]\n";
        try (Service service = start(yaml.formatted("iso8601"))) {
            service.flush(name);
            service.edit(name, yaml.formatted("MMM ppd HH:mm:ss") + "kafka: {topics: [" + topic + "]}");
            service.replay(name);
            assertThat(stored(service)).containsExactly("2020-12-31T23:59:58Z");
        }
    }

    @Test
    void abortedTransactionsAreNotRead() {
        try (KafkaProducer<String, String> producer = TestKafka.producer(Map.of("transactional.id", topic));
                Service service = start(PAIRS)) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 0, null, "kept 1"));
            producer.commitTransaction();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 0, null, "aborted 2"));
            producer.flush();
            producer.abortTransaction();
            await().untilAsserted(() -> {
                assertThat(stored(service)).containsExactly("kept|1");
                assertThat(TestKafka.committed(name, topic)).isEqualTo(4);
            });
        }
    }

    @Test
    void keyHeadersAndTimestampAreMetadata() {
        ProducerRecord<String, String> record = new ProducerRecord<>(topic, 1, 1_750_000_000_123L, "k", "line");
        record.headers().add("Host", "web1".getBytes(UTF_8));
        TestKafka.send(List.of(record));
        try (Service service = start("""
                parser: {pattern: '.*'}
                columns: [{name: k, from: meta.key}, {name: h, from: meta.header.host}, {name: t, from: meta.received}]""")) {
            assertThat(stored(service)).containsExactly("k|web1|2025-06-15T15:06:40.123Z");
        }
    }

    @Test
    void aPoisonPillIsPassedOnlyOnceItsDeadLetterIsStored() throws IOException {
        Path blocked = Files.createFile(home.resolve("bad"));
        TestKafka.send(topic, "2025-05-06,1", "soon,2", "2025-05-06,3");
        try (Service service = start("""
                parser: {type: delimited}
                columns: [{name: day, type: date}, {name: n, type: int32}]
                sinks: {lake: {type: files, path: '%s', partition-by: [day], dead-letters: '%s'}}""".formatted(home.resolve("lake"), blocked), "--logmill.flush-timeout=3s")) {
            assertThat(service.post(name + "/flush", "").expect(503).detail()).contains("Sink lake");
            assertThat(TestKafka.committed(name, topic)).isZero();
            Files.delete(blocked);
            service.flushEventually(name);
            assertThat(DuckDb.select("n", home.resolve("lake"))).containsExactly("1", "3");
            assertThat(DuckDb.deadLetters("raw, \"offset\"", blocked)).containsExactly("soon,2|1");
            assertThat(TestKafka.committed(name, topic)).isEqualTo(3);
        }
    }

    @Test
    void aWorkingSinkDoesNotWaitForOneThatIsDown() throws IOException {
        Path down = Files.createFile(home.resolve("down"));
        TestKafka.send(topic, "a 1", "b 2");
        try (Service service = start(PAIRS
                + "sinks: {up: {type: files, path: '%s', roll: {age: 100ms}}, down: {type: files, path: '%s'}}"
                        .formatted(home.resolve("up"), down))) {
            await().untilAsserted(() ->
                    assertThat(DuckDb.select("n", home.resolve("up"))).hasSize(2));
            assertThat(TestKafka.committed(name, topic)).isZero();
            Files.delete(down);
            TestKafka.send(topic, "c 3");
            service.flush(name);
            assertThat(DuckDb.select("n", home.resolve("up"))).containsExactlyInAnyOrder("1", "2", "3");
            assertThat(DuckDb.select("n", down)).containsExactlyInAnyOrder("1", "2", "3");
            assertThat(service.metric("logmill_records_total", "source=kafka")).isEqualTo(3);
        }
    }

    @Test
    void stopPausesOnePartitionBeforeTheMessageUntilThePipelineIsMended() {
        TestKafka.send(topic, "a 1", "b x", "c 3");
        TestKafka.send(List.of(new ProducerRecord<>(topic, 1, null, "other 4")));
        try (Service service = start(PAIRS + "on-reject: stop", "--logmill.flush-timeout=3s")) {
            await().untilAsserted(() ->
                    assertThat(service.status(name).toString()).contains("paused before offset 1", "'x'"));
            assertThat(service.post(name + "/flush", "").expect(503).detail()).contains("paused");
            assertThat(DuckDb.select("*", service.table(name))).containsExactlyInAnyOrder("a|1", "other|4");
            assertThat(TestKafka.committed(name, topic)).isEqualTo(1);
        }
        try (Service service = start(PAIRS.replace("int32", "int32, null-if: x") + "on-reject: stop")) {
            assertThat(stored(service)).containsExactlyInAnyOrder("a|1", "b|null", "c|3", "other|4");
        }
    }

    private static String[] numbered(int from, int to) {
        return IntStream.range(from, to).mapToObj(n -> "w " + n).toArray(String[]::new);
    }

    private void recreateTopic() throws Exception {
        TestKafka.admin().deleteTopics(List.of(topic)).all().get();
        await().ignoreExceptions().until(() -> TestKafka.createTopic(new NewTopic(topic, 1, (short) 1)) != null);
    }

    @Test
    void aRecreatedTopicIsANewStreamWhetherOrNotTheServiceIsRunning() throws Exception {
        String table = Names.unique("table");
        String yaml = PAIRS
                + "sinks: {lake: {type: files, path: '%s'}, hot: {type: kudu, masters: '%s', table: %s, create: {replicas: 1}}}"
                        .formatted(home.resolve("lake"), TestKudu.masters(), table);
        TestKafka.send(topic, numbered(0, 10));
        try (Service service = start(yaml)) {
            service.flush(name);
            recreateTopic();
            TestKafka.send(topic, numbered(10, 25));
            service.flushEventually(name);
        }
        recreateTopic();
        TestKafka.send(topic, numbered(25, 45));
        try (Service service = start(yaml)) {
            service.flush(name);
        }
        assertThat(DuckDb.select("n", home.resolve("lake"))).hasSize(45).doesNotHaveDuplicates();
        assertThat(TestKudu.scan(table, "n")).hasSize(45).doesNotHaveDuplicates();
    }

    @Test
    void whatRetentionDeletedIsReportedAndReadingGoesOn() throws Exception {
        TestKafka.send(topic, numbered(0, 10));
        try (Service service = start(PAIRS)) {
            service.flush(name);
        }
        TestKafka.send(topic, numbered(10, 22));
        TestKafka.admin()
                .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(20)))
                .all()
                .get();
        try (Service service = start(PAIRS)) {
            assertThat(stored(service)).hasSize(12).contains("w|20", "w|21");
            assertThat(service.metric("logmill_kafka_lost_offsets_total")).isEqualTo(10);
        }
    }

    @Test
    void theGapsOfACompactedTopicAreNoLoss() {
        topic = TestKafka.createTopic(new NewTopic(Names.unique("topic"), 1, (short) 1)
                .configs(Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0")));
        // Of each key only the last survives: offsets 0, 1, 5, 9, and 10, which closes their segment.
        String keys = "abccccdddde";
        for (int offset = 0; offset < keys.length(); offset++) {
            TestKafka.send(List.of(new ProducerRecord<>(
                    topic, 0, offset * 1_000L, keys.substring(offset, offset + 1), "w " + offset)));
        }
        await().atMost(Duration.ofMinutes(1))
                .until(() -> TestKafka.readCommitted(topic, 1).size() == 5);
        try (Service service = start(PAIRS)) {
            assertThat(stored(service)).containsExactly("w|0", "w|1", "w|5", "w|9", "w|10");
            assertThat(service.metric("logmill_kafka_lost_offsets_total")).isZero();
        }
    }

    @Test
    void aReloadResumesAStoppedPartition() {
        TestKafka.send(topic, "a 1", "b x");
        try (Service service = start(PAIRS + "on-reject: stop")) {
            await().until(() -> service.status(name).toString().contains("paused"));
            service.edit(
                    name,
                    PAIRS.replace("int32", "int32, null-if: x") + "on-reject: stop\nkafka: {topics: [" + topic + "]}");
            assertThat(stored(service)).containsExactlyInAnyOrder("a|1", "b|null");
        }
    }
}
