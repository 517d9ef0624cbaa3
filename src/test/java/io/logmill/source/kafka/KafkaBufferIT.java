package io.logmill.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.DuckDb;
import io.logmill.testing.Names;
import io.logmill.testing.Ports;
import io.logmill.testing.Service;
import io.logmill.testing.TestKafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class KafkaBufferIT {
    @TempDir
    Path home;

    private static final String COLUMNS = """
            parser: {type: delimited, header: true}
            columns: [{name: n, type: int32}, text, {name: i, from: meta.index}, {name: h, from: meta.header.site}]
            """;

    @Test
    void aLargeRequestIsCutAtRecordBoundariesIntoOnePartition() {
        String topic = TestKafka.createTopic(
                new NewTopic(Names.unique("topic"), 3, (short) 1).configs(Map.of("max.message.bytes", "20000")));
        String name = Service.addPipeline(home, COLUMNS + "buffer: {type: kafka, topic: " + topic + "}");
        Random random = new Random(6);
        String huge = "x," + random.longs(3_000).mapToObj(Long::toHexString).collect(Collectors.joining());
        String body = IntStream.range(0, 20_000)
                .mapToObj(n -> "\"two\nlines " + random.nextLong() + "\"," + n)
                .collect(Collectors.joining("\n", "text,n\n", "\n" + huge + "\nlast,bad"));
        try (Service service = Service.start(home, TestKafka.setting())) {
            JsonNode reply = service.ingest(name, body, "Site", "web1", "Idempotency-Key", "k");
            assertThat(reply.findValuesAsString("reason")).containsExactly("record_too_large", "bad_column_value");
            assertThat(service.ingest(name, body, "Site", "web1", "Idempotency-Key", "k"))
                    .isEqualTo(reply);
            service.flush(name);

            assertThat(DuckDb.select(
                            "count(*), count(DISTINCT n), bool_and(i = n + 1 AND h = 'web1' AND text LIKE 'two_lines %')",
                            service.table(name)))
                    .containsExactly("20000|20000|true");
            assertThat(TestKafka.readCommitted(topic, 3))
                    .hasSizeGreaterThan(30)
                    .extracting(ConsumerRecord::partition)
                    .containsOnly(0);
            assertThat(DuckDb.files(service.spool(name), ".segment")).isEmpty();
            assertThat(service.metric("logmill_records_total", "source=http", "outcome=matched"))
                    .isEqualTo(20_000);

            service.replay(name);
            assertThat(DuckDb.deadLetters(
                                    "line, string_agg(raw, '' ORDER BY \"offset\") OVER (PARTITION BY line)",
                                    service.table(name))
                            .stream()
                            .distinct())
                    .containsExactlyInAnyOrder("40002|" + huge, "40003|last,bad");
        }
    }

    @Test
    void envelopesAndJoinedLinesPassThroughTheBuffer() {
        String name = Service.addPipeline(home, """
   framing: {type: multiline, start: '^>'}
   parser: {pattern: '(?<t>.*)', dot-all: true}
   columns: [t, {name: pod, from: meta.header.pod}]
   buffer: {type: kafka, topic: %s}""".formatted(TestKafka.createTopic(1)));
        try (Service service = Service.start(home, TestKafka.setting())) {
            await().untilAsserted(() -> service.ingest(
                    name,
                    "{\"log\":\"> a\",\"pod\":\"x\"}{\"log\":\"b\",\"pod\":\"x\"}{\"log\":\"> c\",\"pod\":\"y\"}",
                    "Content-Type",
                    "application/json"));
            service.ingest(name, "another request");
            service.flush(name);
            assertThat(DuckDb.select("*", service.table(name)))
                    .containsExactly("> a\nb|x", "> c|y", "another request|null");
        }
    }

    @Test
    void aMissingTopicIsCreatedAndARefusedRequestLeavesNothingInIt() {
        String topic = Names.unique("topic");
        String name =
                Service.addPipeline(home, COLUMNS + "on-reject: stop\nbuffer: {type: kafka, topic: " + topic + "}");
        try (Service service = Service.start(home, TestKafka.setting())) {
            await().untilAsserted(() ->
                    service.post(name + "/records", "n,text\n1,a\nx,b").expect(422));
            assertThat(TestKafka.readCommitted(topic, 1)).isEmpty();
            service.ingest(name, "[\"n,text\", \"2,\\\"é\\nb\\\"\"]", "Content-Type", "application/json");
            service.flush(name);
            assertThat(DuckDb.select("n, text", service.table(name))).containsExactly("2|é\nb");
        }
    }

    @Test
    void withKafkaDownARequestIsRefused() {
        String name = Service.addPipeline(home, COLUMNS + "buffer: {type: kafka, topic: t}");
        try (Service service = Service.start(home, "--spring.kafka.bootstrap-servers=127.0.0.1:" + Ports.free())) {
            assertThat(service.post(name + "/records", "n,text\n1,a")
                            .expect(503)
                            .detail())
                    .contains("buffer topic t");
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(
                            () -> assertThat(service.status(name).toString()).contains("Cannot read from Kafka"));
        }
    }

    /** Format 1 of a buffer message, which every later release must read. */
    @Test
    void aMessageOfFormatOneIsRead() {
        String topic = TestKafka.createTopic(1);
        ProducerRecord<String, String> part = new ProducerRecord<>(topic, "\0\0\0\3" + "1,a" + "\0\0\0\3" + "2,b");
        part.headers().add("logmill.part.v1", """
                {"received":1750000000000000,"fragment":false,"charset":"UTF-8","decoded":false,"index":7,"line":8,\
                "header_line":"n,text","headers":{"site":"web1"}}""".getBytes(UTF_8));
        TestKafka.send(List.of(part, new ProducerRecord<>(topic, "n,text\n3,plain")));
        String name = Service.addPipeline(home, COLUMNS + "buffer: {type: kafka, topic: " + topic + "}");
        try (Service service = Service.start(home, TestKafka.setting())) {
            service.flush(name);
            assertThat(DuckDb.select("*", service.table(name)))
                    .containsExactly("1|a|7|web1", "2|b|8|web1", "3|plain|1|null");
        }
    }
}
