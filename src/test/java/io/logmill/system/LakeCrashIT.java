package io.logmill.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.faults.Ledger;
import io.logmill.faults.Store;
import io.logmill.testing.OtherEngine;
import io.logmill.testing.PackagedService;
import io.logmill.testing.TestRestCatalog;
import io.logmill.testing.TestS3;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills two instances that share a folder on S3 and an Iceberg table there, which another engine keeps compacting and expiring.
 * -Dsoak.kills=100 makes this the soak.
 */
class LakeCrashIT {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path scratch;

    private final AtomicInteger compactions = new AtomicInteger();

    /** The sinks may be quicker each time, or have merged the same files. */
    private void lookAfter(Table table) {
        await().atMost(Duration.ofMinutes(2))
                .pollInSameThread()
                .ignoreExceptionsMatching(
                        failure -> failure instanceof CommitFailedException || failure instanceof ValidationException)
                .untilAsserted(() -> {
                    OtherEngine.compact(table);
                    OtherEngine.expire(table, 1);
                });
        compactions.incrementAndGet();
    }

    private static PackagedService member(Ledger ledger, String name) {
        PackagedService service = ledger.instance();
        service.builder().environment().putAll(TestS3.environment());
        // The first gets its partitions back at once after a kill, and the second's move to the first.
        if (name.equals("first")) {
            service.builder().command().add("--spring.kafka.consumer.properties.group.instance.id=" + name);
        }
        return service.start();
    }

    @Test
    void killsUnderLoad() throws Exception {
        int kills = Integer.getInteger("soak.kills", 3);
        Random random = new Random(Long.getLong("soak.seed", 1));
        String folder = TestS3.newFolder();
        try (JdbcCatalog tables = OtherEngine.catalogIn(scratch, OtherEngine.onS3());
                TestRestCatalog rest = new TestRestCatalog(tables);
                Ledger ledger = new Ledger(
                        scratch,
                        Store.files(folder, () -> TestS3.download(folder, scratch)),
                        Store.inIceberg(rest, tables, "roll: {age: 1s}, compact: {after: 1s}", scratch));
                PackagedService first = member(ledger, "first");
                PackagedService second = member(ledger, "second")) {
            ledger.sendOverHttp(first);
            ledger.sendOverHttp(second);
            ledger.sendOverKafka();
            for (int kill = 0; kill < kills; kill++) {
                PackagedService victim = random.nextBoolean() ? first : second;
                // Most kills come during steady work, and every third one may come during recovery.
                if (kill % 3 != 2) {
                    ledger.awaitProgress(victim);
                }
                if (kill % 10 == 1) {
                    lookAfter(tables.loadTable(Store.ICEBERG_TABLE));
                }
                Thread.sleep(random.nextInt(2_000));
                victim.kill();
                victim.start();
            }
            System.out.println(
                    "Soak: " + kills + " kills, " + compactions + " compactions, " + ledger.settle(first, second));

            assertThat(compactions).hasPositiveValue();
            first.stop();
            second.stop();
            assertThat(TestS3.uploads(folder)).isEmpty();
            assertThat(TestS3.uploads(tables.loadTable(Store.ICEBERG_TABLE).location()))
                    .isEmpty();
        }
    }
}
