package io.logmill.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.concurrent.Daemons;
import io.logmill.faults.Ledger;
import io.logmill.faults.Outages;
import io.logmill.system.SoakPlan.Fault;
import io.logmill.system.SoakPlan.Kind;
import io.logmill.system.SoakPlan.Round;
import io.logmill.testing.Gate;
import io.logmill.testing.PackagedService;
import io.logmill.testing.TestKafka;
import io.logmill.testing.TestS3;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Injects the faults of a {@link SoakPlan}, and counts those that have taken place. */
final class SoakFaults implements AutoCloseable {
    private static final Duration LONGEST_ROUND = Duration.ofMinutes(3);

    private final Ledger ledger;
    private final List<PackagedService> instances;
    private final Gate catalog;
    private final SoakMeters meters;
    private final IntConsumer onFault;
    private final Map<Kind, Integer> counts = new EnumMap<>(Kind.class);
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("faults"));

    /** {@code onFault} is told how many faults have ended. */
    SoakFaults(Ledger ledger, List<PackagedService> instances, Gate catalog, SoakMeters meters, IntConsumer onFault) {
        this.ledger = ledger;
        this.instances = instances;
        this.catalog = catalog;
        this.meters = meters;
        this.onFault = onFault;
    }

    /** Faults of different kinds overlap. When it returns, both instances run and no store is held down. */
    void inject(Round round) throws Exception {
        // A long pause comes before the kill, so that there is an instance to take the partitions over.
        injectInTurn(round, Kind.LONG_PAUSE);
        List<Callable<Kind>> overlapping = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            if (kind != Kind.LONG_PAUSE) {
                overlapping.add(() -> injectInTurn(round, kind));
            }
        }
        for (Future<Kind> ended : threads.invokeAll(overlapping, LONGEST_ROUND.toSeconds(), TimeUnit.SECONDS)) {
            assertThat(ended.isCancelled())
                    .as("a fault of %s did not end", round)
                    .isFalse();
            ended.get();
        }
    }

    private Kind injectInTurn(Round round, Kind kind) throws Exception {
        PackagedService victim = instances.get(round.victim());
        PackagedService survivor = instances.get(1 - round.victim());
        for (Fault fault : round.of(kind)) {
            Thread.sleep(fault.delay().toMillis());
            Outages.Step hold = () -> Thread.sleep(fault.length().toMillis());
            switch (kind) {
                case KILL -> killAndRestart(victim);
                case LONG_PAUSE -> pausePastSession(survivor, hold);
                case SHORT_PAUSE -> pause(survivor, hold);
                case REBALANCE -> joinGroup(hold);
                case HDFS_OUTAGE -> Outages.withoutNameNode(hold);
                case KUDU_OUTAGE -> Outages.withoutTabletServer(hold);
                case S3_OUTAGE -> Outages.withoutServerBehind(TestS3.GATE, hold);
                case ICEBERG_OUTAGE -> Outages.withoutServerBehind(catalog, hold);
            }
            count(kind);
        }
        return kind;
    }

    private void killAndRestart(PackagedService instance) {
        meters.note(instance);
        instance.kill();
        instance.start();
    }

    private static void pause(PackagedService instance, Outages.Step meanwhile) throws Exception {
        instance.signal("STOP");
        try {
            meanwhile.run();
        } finally {
            instance.signal("CONT");
        }
    }

    private void pausePastSession(PackagedService instance, Outages.Step afterTakeover) throws Exception {
        ledger.awaitMembers(2);
        pause(instance, () -> {
            ledger.awaitMembers(1);
            afterTakeover.run();
        });
    }

    /** A consumer that commits nothing takes a partition from the instances, and then leaves the group again. */
    private void joinGroup(Outages.Step meanwhile) throws Exception {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                TestKafka.address(),
                "group.id",
                "logmill." + ledger.pipeline(),
                // Members get partitions in the order of their names, and there may be more members than partitions.
                "client.id",
                "0-visitor",
                "enable.auto.commit",
                false,
                "heartbeat.interval.ms",
                500);
        try (KafkaConsumer<byte[], byte[]> visitor =
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            visitor.subscribe(List.of(ledger.topic()));
            await().atMost(Duration.ofMinutes(2)).pollInSameThread().until(() -> {
                visitor.poll(Duration.ofMillis(100));
                return !visitor.assignment().isEmpty();
            });
            meanwhile.run();
        }
    }

    private synchronized void count(Kind kind) {
        counts.merge(kind, 1, Integer::sum);
        onFault.accept(counts.values().stream().mapToInt(Integer::intValue).sum());
    }

    synchronized Map<Kind, Integer> counts() {
        return new EnumMap<>(counts);
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
