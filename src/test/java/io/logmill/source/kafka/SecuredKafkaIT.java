package io.logmill.source.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.Certificate;
import io.logmill.testing.Docs;
import io.logmill.testing.DuckDb;
import io.logmill.testing.PackagedService;
import io.logmill.testing.Ports;
import io.logmill.testing.Service;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.time.Duration;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.utils.Time;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that takes only SASL over TLS, reached with the manual's settings. */
class SecuredKafkaIT {
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

    @TempDir
    Path home;

    private KafkaRaftServer startBroker(int port, Certificate certificate) throws IOException {
        // An HDFS that ran in this JVM has put its own PLAIN server before the broker's.
        Security.removeProvider("SaslPlainServer");
        Path file = Files.writeString(home.resolve("broker.properties"), """
                process.roles=broker,controller
                node.id=1
                log.dirs=%s
                listeners=SASL_SSL://127.0.0.1:%d,INSIDE://127.0.0.1:%d,CONTROLLER://127.0.0.1:%4$d
                listener.security.protocol.map=SASL_SSL:SASL_SSL,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
                inter.broker.listener.name=INSIDE
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@127.0.0.1:%4$d
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_ssl.plain.sasl.jaas.config=%5$s user_logmill="kafka-secret";
                ssl.keystore.location=%6$s
                ssl.keystore.password=%7$s
                group.initial.rebalance.delay.ms=0
                offsets.topic.num.partitions=1
                offsets.topic.replication.factor=1
                transaction.state.log.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                """.formatted(
                        home.resolve("broker"),
                        port,
                        Ports.free(),
                        Ports.free(),
                        LOGIN,
                        certificate.keyStore(),
                        Certificate.PASSWORD));
        assertThat(StorageTool.execute(
                        new String[] {"format", "-t", "bG9nbWlsbC1jbHVzdGVyMQ", "-c", file.toString()}, System.out))
                .isZero();
        Properties settings = new Properties();
        settings.load(new StringReader(Files.readString(file)));
        KafkaRaftServer broker = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
        broker.startup();
        return broker;
    }

    private PackagedService service(int port, Certificate certificate, String password) throws IOException {
        Files.writeString(
                home.resolve("application.yaml"),
                Docs.example("docs/operations.md", "SASL_SSL")
                        .replace("file:tls.key", certificate.key().toUri().toString())
                        .replaceAll(
                                "file:(tls|kafka-ca).crt",
                                certificate.certificate().toUri().toString())
                        .replace("...", password));
        PackagedService service = new PackagedService(home, "--spring.kafka.bootstrap-servers=127.0.0.1:" + port);
        service.useTls(certificate);
        return service;
    }

    @Test
    void theBufferAndTheConsumerLogInAndAWrongPasswordIsNamedButNotShown() throws Exception {
        int port = Ports.free();
        Certificate certificate = Certificate.create(home.resolve("tls"));
        String name = Service.addPipeline(home, "parser: {pattern: '(?<n>.*)'}\nbuffer: {type: kafka, topic: t}");
        KafkaRaftServer broker = startBroker(port, certificate);
        try {
            try (PackagedService service =
                    service(port, certificate, "wrong-secret").start()) {
                assertThat(service.post(name + "/records", "1").expect(503).detail())
                        .contains("Authentication failed")
                        .doesNotContain("-secret");
            }
            try (PackagedService service =
                    service(port, certificate, "kafka-secret").start()) {
                await().atMost(Duration.ofMinutes(1))
                        .untilAsserted(() -> service.ingest(name, "2", "Idempotency-Key", "k"));
                service.flushEventually(name);
                assertThat(DuckDb.select("n", service.table(name))).containsExactly("2");
                assertThat(service.log()).doesNotContain("-secret");
            }
        } finally {
            broker.shutdown();
            broker.awaitShutdown();
        }
    }
}
