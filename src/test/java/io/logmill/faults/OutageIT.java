package io.logmill.faults;

import static io.logmill.faults.Outages.withoutBroker;
import static io.logmill.faults.Outages.withoutKudu;
import static io.logmill.faults.Outages.withoutNameNode;
import static io.logmill.faults.Outages.withoutTabletServer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.PackagedService;
import io.logmill.testing.Service;
import io.logmill.testing.TestHdfs;
import io.logmill.testing.TestKafka;
import io.logmill.testing.TestKudu;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Stops the real servers under the packaged jar. -Dsoak.outage-seconds=180 makes each outage last. */
@Tag("local-servers")
class OutageIT {
    private static final Duration OUTAGE = Duration.ofSeconds(Long.getLong("soak.outage-seconds", 3));

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path scratch;

    /** While a store is down, health answers and requests are still acknowledged. */
    private static void staysUp(Service service) {
        long before = service.metric("logmill_records_total", "source=http");
        await().during(OUTAGE)
                .atMost(OUTAGE.plusMinutes(1))
                .until(() -> service.get("/actuator/health").status() == 200);
        assertThat(service.metric("logmill_records_total", "source=http")).isGreaterThan(before);
    }

    @Test
    void eachServerIsStoppedAndRestartedUnderLoad() throws Exception {
        String lake = TestHdfs.newFolder();
        try (Ledger ledger = new Ledger(scratch, Store.onHdfs(lake, scratch), Store.inKudu(scratch));
                PackagedService service = ledger.instance().start()) {
            ledger.sendOverHttp(service);
            ledger.sendOverKafka();
            ledger.awaitProgress(service);
            withoutTabletServer(() -> staysUp(service));
            ledger.awaitProgress(service);
            withoutNameNode(() -> staysUp(service));
            ledger.awaitProgress(service);
            withoutBroker(() -> staysUp(service));
            ledger.awaitProgress(service);
            System.out.println("Soak: three outages of " + OUTAGE.toSeconds() + " s, " + ledger.settle(service));

            DistributedFileSystem hdfs = TestHdfs.cluster().getFileSystem(TestHdfs.ACTIVE);
            for (String part : List.of("/part=a", "/part=b")) {
                assertThat(hdfs.listStatus(
                                new org.apache.hadoop.fs.Path(URI.create(lake).getPath() + part)))
                        .isNotEmpty()
                        .allSatisfy(file ->
                                assertThat(hdfs.isFileClosed(file.getPath())).isTrue());
            }
        }
    }

    @Test
    void everyStoreIsDownWhenTheServiceStarts() throws Exception {
        try (Ledger ledger = new Ledger(scratch);
                PackagedService service = ledger.instance()) {
            withoutKudu(() -> withoutNameNode(() -> withoutBroker(() -> {
                ledger.sendOverHttp(service.start());
                staysUp(service);
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> service.get("/actuator/health").body().contains("DEGRADED"));
            })));
            ledger.sendOverKafka();
            ledger.awaitProgress(service);
            ledger.settle(service);
        }
    }

    @Test
    void aKuduTimeoutIsNeitherASuccessNorADeadLetter() throws Exception {
        String table = TestKudu.createTable("id int32 key");
        String topic = TestKafka.createTopic(1);
        String yaml =
                "parser: {pattern: '(?<id>\\d+)'}\nkafka: {topics: [%s]}\nsinks: {hot: {type: kudu, masters: '%s', table: %s}}"
                        .formatted(topic, TestKudu.masters(), table);
        String name = Service.addPipeline(scratch, yaml);
        try (Service service = Service.start(scratch, TestKafka.setting(), "--logmill.flush-timeout=2s")) {
            withoutTabletServer(() -> {
                TestKafka.send(topic, "1");
                service.ingest(name, "2");
                await().atMost(Duration.ofMinutes(1)).until(() -> service.metric("logmill_sink_retries_total") >= 2);
                assertThat(service.post(name + "/flush", "").expect(503).detail())
                        .contains("Sink hot");
                assertThat(TestKafka.committed(name, topic)).isZero();
            });
            service.flushEventually(name);
            assertThat(TestKudu.scan(table, "id")).containsExactly("1", "2");
            assertThat(service.deadLetters(name, "")).isEmpty();
        }

        // The table's columns were kept for the first pipeline, and never seen by the second.
        String stranger = Service.addPipeline(scratch, yaml);
        withoutKudu(() -> {
            try (PackagedService service = new PackagedService(scratch, TestKafka.setting()).start()) {
                assertThat(service.ingest(name, "3\n99999999999")
                                .get("rejected")
                                .intValue())
                        .isEqualTo(1);
                assertThat(service.post(stranger + "/records", "3").expect(503).detail())
                        .contains("columns from Kudu");
            }
        });
    }
}
