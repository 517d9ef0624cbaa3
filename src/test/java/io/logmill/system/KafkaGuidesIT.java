package io.logmill.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.DuckDb;
import io.logmill.testing.TestHdfs;
import io.logmill.testing.TestKafka;
import io.logmill.testing.TestKudu;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kudu.client.CreateTableOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Follows the guides that lead from Kafka to Kudu. They share a class so that the servers start once. */
class KafkaGuidesIT {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path home;

    private static void useTestServers(Guide guide, String topic) {
        guide.replace("kafka:9092", TestKafka.address());
        guide.replace("kudu:7051", TestKudu.masters());
        TestKafka.createTopic(new NewTopic(topic, 1, (short) 1));
    }

    @Test
    void aTopicReachesKuduAndHdfs() throws Exception {
        Guide.follow("kafka-to-kudu-and-hdfs.md", home, guide -> {
            useTestServers(guide, "web-logs");
            String hdfs = TestHdfs.newFolder();
            guide.replace("hdfs://namenode:8020", hdfs);

            guide.save("pipelines/web.yaml");
            guide.startService();
            guide.run("kcat");
            guide.runUntilAsShown("/flush");
            String definitions = guide.run(" ddl ");

            // Impala is not at hand. Its queries must name the declared tables, and other readers answer them.
            assertThat(Pattern.compile("(?:FROM|TABLE|REFRESH) (\\w+)")
                            .matcher(guide.read("SELECT status"))
                            .results())
                    .isNotEmpty()
                    .allSatisfy(table -> assertThat(definitions).contains("EXISTS `" + table.group(1) + "`"));
            assertThat(TestKudu.scan("web", "status")).containsExactly("200", "404");
            assertThat(DuckDb.select("dt::varchar, status", TestHdfs.download(hdfs + "/warehouse/web", home)))
                    .containsExactly("2025-05-06|200", "2025-05-06|404");
        });
    }

    @Test
    void logmillRunsBesideFlumeAndGoesOnWhereItStopped() throws Exception {
        Guide.follow("replace-flume.md", home, guide -> {
            useTestServers(guide, "events");
            for (String table : List.of("events", "events_trial")) {
                TestKudu.client()
                        .createTable(
                                table,
                                TestKudu.schema("id int32 key", "name string"),
                                new CreateTableOptions().setRangePartitionColumns(List.of()));
            }
            TestKafka.send("events", "1,ada", "2,bob", "not an event");
            TestKafka.admin()
                    .alterConsumerGroupOffsets(
                            "flume", Map.of(new TopicPartition("events", 0), new OffsetAndMetadata(3)))
                    .all()
                    .get();

            guide.save("agent.properties");
            guide.run("import flume");
            guide.run("> pipelines/trial.yaml");
            guide.startService();
            guide.runUntilAsShown("trial/flush");
            assertThat(TestKudu.scan("events_trial", "id", "name")).containsExactly("1|ada", "2|bob");
            assertThat(TestKudu.scan("events", "id")).isEmpty();

            // The real table must get this event even though the trial has read it.
            TestKafka.send("events", "3,cy");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> TestKudu.scan("events_trial", "id").contains("3"));
            guide.run("mv events.yaml");
            guide.runUntilAsShown("events/flush");
            assertThat(TestKudu.scan("events", "id", "name")).containsExactly("3|cy");
        });
    }
}
