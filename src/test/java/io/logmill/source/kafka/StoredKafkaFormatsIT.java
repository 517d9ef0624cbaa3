package io.logmill.source.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.source.kafka.streams.TopicMarker;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Names;
import io.logmill.testing.Service;
import io.logmill.testing.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** Opens what earlier releases stored in Kafka, or about it. */
class StoredKafkaFormatsIT {
    private static final Path BUFFER = Path.of("src/test/resources/formats/buffer-1");

    /** Five messages of the topic "a" were stored, and it gained its id after the first three. */
    private static final Path TOPICS = Path.of("src/test/resources/formats/topics-1");

    @TempDir
    Path home;

    /** One request under cri framing became three messages, of which the second is a packed line with its defect. */
    @Test
    void theListOfBuffersLeadsToStoredMessages() throws Exception {
        String topic = TestKafka.createTopic(new NewTopic("stored-buffer", 1, (short) 1));
        try (KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", TestKafka.address()),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            for (String offset : List.of("0", "1", "2")) {
                producer.send(message(topic, BUFFER.resolve("messages").resolve(offset)))
                        .get();
            }
        }
        FileSystemUtils.copyRecursively(BUFFER.resolve("data"), home.resolve("data"));
        Service.writePipeline(home, "buffered", "parser: {pattern: '(?<n>\\d+)'}\nframing: cri");
        try (Service service = Service.start(home, TestKafka.setting())) {
            service.flushEventually("buffered");
            assertThat(DuckDb.select("n", service.table("buffered"))).containsExactlyInAnyOrder("1", "2");
            assertThat(DuckDb.deadLetters("reason, line, raw, message", service.table("buffered")))
                    .singleElement()
                    .asString()
                    .startsWith("unmatched_row|2|no wrapper|the framing is cri");
        }
    }

    private static ProducerRecord<byte[], byte[]> message(String topic, Path folder) throws IOException {
        ProducerRecord<byte[], byte[]> message =
                new ProducerRecord<>(topic, Files.readAllBytes(folder.resolve("value")));
        for (Path header : DuckDb.files(folder.resolve("headers"), "")) {
            message.headers().add(header.getFileName().toString(), Files.readAllBytes(header));
        }
        return message;
    }

    /** Without the note, the new topic would take the stream over, and its messages below the position be skipped. */
    @Test
    void theNoteOfATopicsIdTellsItFromANewTopicOfItsName() throws IOException {
        FileSystemUtils.copyRecursively(TOPICS.resolve("data"), home.resolve("data"));
        // A topic that ends below the stored position would count as new in any case.
        String[] messages = {"b 0", "b 1", "b 2", "b 3", "b 4", "b 5"};
        TestKafka.send(TestKafka.createTopic(new NewTopic("a", 1, (short) 1)), messages);
        Service.writePipeline(
                home,
                "test",
                "parser: {pattern: '(?<t>.*)'}\nkafka: {topics: [a], group: " + Names.unique("group") + "}");
        try (Service service = Service.start(home, TestKafka.setting())) {
            service.flushEventually("test");
            assertThat(DuckDb.select("t", service.table("test")))
                    .hasSize(5 + messages.length)
                    .contains(messages);
        }
    }

    @Test
    void theMetadataOfAnOffsetNamesItsTopicAndStream() throws IOException {
        String metadata = Files.readString(TOPICS.resolve("offset-metadata.txt"));
        assertThat(TopicMarker.of(new OffsetAndMetadata(5, metadata)))
                .isEqualTo(new TopicMarker(Uuid.fromString("CeXOKwMdQ_2Yb-EpifPBBg"), "kafka-a-0cc175b9c0f1-0", false));
    }
}
