package io.logmill.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import io.logmill.faults.Ledger;
import io.logmill.faults.Store;
import io.logmill.system.SoakMeters.Reading;
import io.logmill.system.SoakPlan.Kind;
import io.logmill.system.SoakPlan.Round;
import io.logmill.testing.OtherEngine;
import io.logmill.testing.PackagedService;
import io.logmill.testing.TestHdfs;
import io.logmill.testing.TestRestCatalog;
import io.logmill.testing.TestS3;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two instances write HTTP and Kafka lines to HDFS, Kudu, S3 and Iceberg and merge their files, while faults of every kind
 * overlap. -Dsoak.faults=300 makes this the soak, and -Dsoak.seed chooses other faults.
 */
@Tag("local-servers")
class SoakIT {
    private static final int FAULTS = Integer.getInteger("soak.faults", Kind.values().length);
    private static final long SEED = Long.getLong("soak.seed", 1);
    private static final List<String> SINKS = List.of("hdfs", "kudu", "s3", "iceberg");
    private static final List<String> MERGING_SINKS = List.of("hdfs", "s3", "iceberg");
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Rounds that are ahead of this pace leave the rest to steady work, so that kills also strike busy instances. */
    private static final Duration ROUND = Duration.ofSeconds(18);

    /** Only a quiet partition is merged, so the lines move on to a new one about every ten seconds. */
    private static final Ledger.Load LOAD =
            new Ledger.Load(40, Duration.ofMillis(200), Duration.ofMillis(200), id -> "a" + id / 5_000);

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path scratch;

    private final Stopwatch watch = Stopwatch.createStarted();

    /** The servers that are stopped share this JVM, and what their threads throw must not end an unrelated wait. */
    @BeforeEach
    void ignoreTheServersThreads() {
        Awaitility.doNotCatchUncaughtExceptionsByDefault();
    }

    @AfterEach
    void resetWaits() {
        Awaitility.reset();
    }

    @Test
    void noLineIsLostOrDoubledInAnyStore() throws Exception {
        List<Round> plan = SoakPlan.of(FAULTS, new Random(SEED));
        try (JdbcCatalog tables = OtherEngine.catalogIn(scratch, OtherEngine.onS3());
                TestRestCatalog rest = new TestRestCatalog(tables);
                Ledger ledger = new Ledger(scratch, LOAD, stores(rest, tables));
                PackagedService first = member(ledger);
                PackagedService second = member(ledger)) {
            List<PackagedService> instances = List.of(first, second);
            SoakMeters meters = new SoakMeters(instances, SINKS, MERGING_SINKS);
            try (SoakUpkeep upkeep = new SoakUpkeep(ledger.pipeline(), instances);
                    SoakFaults faults =
                            new SoakFaults(ledger, instances, rest.gate(), meters, ended -> progress(ended, ledger))) {
                instances.parallelStream().forEach(PackagedService::start);
                instances.forEach(ledger::sendOverHttp);
                ledger.sendOverKafka();
                instances.forEach(ledger::awaitProgress);
                keepFewSnapshots(tables);
                upkeep.start();

                Reading underFaults = endure(plan, faults, meters, ledger);
                awaitRecovery(meters);

                ledger.drain(first, second);
                upkeep.settle();
                Reading total = meters.read();
                // A folder that is read during a swap shows some rows twice.
                instances.parallelStream().forEach(PackagedService::stop);
                List<Ledger.Audit> audits = ledger.audit();
                System.out.println(summary(faults.counts(), ledger, audits, underFaults, total));

                audits.forEach(Ledger.Audit::assertExactlyOnce);
                assertThat(audits)
                        .allSatisfy(audit -> assertThat(audit.deadLetters()).isPositive());
                assertThat(faults.counts()).containsOnlyKeys(Kind.values());
                // A few rounds can pass without a moment in which a partition is quiet and its store is up.
                if (plan.size() >= 5) {
                    assertThat(underFaults.mergedFiles())
                            .as("files merged during the faults")
                            .doesNotContainValue(0L);
                }
            }
        }
    }

    private Store[] stores(TestRestCatalog rest, Catalog tables) {
        String keys = "roll: {age: 2s}, compact: {after: " + SoakUpkeep.QUIET.toSeconds() + "s}";
        String onHdfs = TestHdfs.newFolder();
        String onS3 = TestS3.newFolder();
        return new Store[] {
            Store.files("hdfs", onHdfs, keys, () -> TestHdfs.download(onHdfs, scratch)),
            Store.inKudu("kudu", scratch),
            Store.files("s3", onS3, keys, () -> TestS3.download(onS3, scratch)),
            Store.inIceberg(rest, tables, keys, scratch)
        };
    }

    private static PackagedService member(Ledger ledger) {
        PackagedService service = ledger.instance();
        service.builder().environment().putAll(TestS3.environment());
        // No process lives long enough to repay the optimizing compiler, which would slow the other's restart.
        service.builder().command().addAll(1, List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        return service;
    }

    /** This makes upkeep expire snapshots too, and keeps late commits as cheap as early ones. */
    private static void keepFewSnapshots(Catalog tables) {
        await().atMost(PATIENCE)
                .ignoreException(CommitFailedException.class)
                .untilAsserted(() -> tables.loadTable(Store.ICEBERG_TABLE)
                        .updateProperties()
                        .set(TableProperties.MAX_SNAPSHOT_AGE_MS, "60000")
                        .commit());
    }

    /**
     * Injects all faults, and returns what the sinks did meanwhile. Nothing is flushed here, and yet each sink must commit
     * in each round, and keep up with at least half of the lines of the earlier rounds.
     */
    private static Reading endure(List<Round> plan, SoakFaults faults, SoakMeters meters, Ledger ledger)
            throws Exception {
        Reading start = meters.read();
        long linesAtStart = ledger.acknowledged();
        Stopwatch pace = Stopwatch.createStarted();
        for (int round = 0; round < plan.size(); round++) {
            Thread.sleep(
                    Math.max(0, ROUND.multipliedBy(round).minus(pace.elapsed()).toMillis()));
            Map<String, Long> before = meters.read().since(start).rows();
            long due = (ledger.acknowledged() - linesAtStart) / 2;
            faults.inject(plan.get(round));
            String what = "rows of %s by the end of round " + (round + 1);
            awaitReading(
                    meters,
                    now -> now.since(start)
                            .rows()
                            .forEach((sink, rows) ->
                                    assertThat(rows).as(what, sink).isGreaterThan(Math.max(before.get(sink), due))));
        }
        System.out.printf("Soak: the faults took %d s%n", pace.elapsed().toSeconds());
        return meters.read().since(start);
    }

    /** After the last fault, and while lines still flow, each sink commits again and has merged files. */
    private static void awaitRecovery(SoakMeters meters) {
        Reading afterFaults = meters.read();
        awaitReading(meters, now -> {
            assertThat(now.since(afterFaults).rows())
                    .as("rows after the last fault")
                    .doesNotContainValue(0L);
            assertThat(now.mergedFiles()).as("merged files").doesNotContainValue(0L);
        });
    }

    private static void awaitReading(SoakMeters meters, Consumer<Reading> assertion) {
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertion.accept(meters.read()));
    }

    private void progress(int ended, Ledger ledger) {
        if (ended % 10 == 0) {
            System.out.printf(
                    "Soak: %d of %d faults after %d s, %d lines%n",
                    ended, FAULTS, watch.elapsed().toSeconds(), ledger.acknowledged());
        }
    }

    private String summary(
            Map<Kind, Integer> faults, Ledger ledger, List<Ledger.Audit> audits, Reading underFaults, Reading total) {
        String kinds = faults.entrySet().stream()
                .map(kind -> kind.getKey().name().toLowerCase(Locale.ROOT).replace('_', ' ') + " " + kind.getValue())
                .collect(Collectors.joining(", "));
        StringBuilder text = new StringBuilder("Soak: %d faults (%s) with seed %d, %d lines sent, %d s in all"
                .formatted(
                        FAULTS,
                        kinds,
                        SEED,
                        ledger.acknowledged(),
                        watch.elapsed().toSeconds()));
        for (Ledger.Audit audit : audits) {
            String sink = audit.sink();
            text.append("%n  %s; %d rows committed during the faults"
                    .formatted(audit, underFaults.rows().get(sink)));
            if (MERGING_SINKS.contains(sink)) {
                text.append("; %d files merged, %d of them during the faults"
                        .formatted(
                                total.mergedFiles().get(sink),
                                underFaults.mergedFiles().get(sink)));
            }
        }
        return text.toString();
    }
}
