package io.logmill.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.testing.DuckDb;
import io.logmill.testing.PackagedService;
import io.logmill.testing.Service;
import io.logmill.testing.TestKafka;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Lines to committed Parquet, by the packaged jar and by DuckDB in turns, so that both meet the same machine. */
final class WholeJobs {
    static final int BATCH_LINES = 5_000;

    private static final int WARM_UP_ROUNDS = 6;
    private static final int ROUNDS = 5;

    private final Path work;
    private final int lines;
    private final Report report;
    private final Map<Workload, Double> overHttp = new EnumMap<>(Workload.class);

    /** One round's figures. */
    private record Round(double ours, double cores, double duckDb) {}

    private interface Delivery {
        /** Does what is not timed, and returns what is. */
        Report.Work prepare() throws Exception;
    }

    WholeJobs(Path work, int lines, Report report) {
        this.work = work;
        this.lines = lines;
        this.report = report;
    }

    /** Returns the lines a second. */
    double overHttp(Workload workload) throws Exception {
        if (!overHttp.containsKey(workload)) {
            LogFile log = LogFile.write(workload, lines, work);
            Path home = Files.createTempDirectory(work, "http");
            String pipeline = Service.addPipeline(home, workload.pipeline());
            Sender sender = new Sender(log, BATCH_LINES);
            try (PackagedService service = new PackagedService(home).start()) {
                Delivery posting = () -> () -> sender.send(Sender.records(service, pipeline));
                overHttp.put(workload, race("HTTP to Parquet: " + workload, log, service, pipeline, posting));
                service.stop();
            }
        }
        return overHttp.get(workload);
    }

    /** The lines are produced in a transaction, one to a message. The clock starts when it commits. */
    void fromKafka() throws Exception {
        LogFile log = LogFile.write(Workload.ACCESS, lines, work);
        Path home = Files.createTempDirectory(work, "kafka");
        String topic = TestKafka.createTopic(2);
        String pipeline = Service.addPipeline(home, Workload.ACCESS.pipeline() + "kafka: {topics: [" + topic + "]}");
        Map<String, Object> settings = Map.of(
                "transactional.id",
                topic,
                "transaction.timeout.ms",
                600_000,
                "batch.size",
                256 * 1024,
                "linger.ms",
                100,
                "compression.type",
                "lz4");
        try (PackagedService service = new PackagedService(home, TestKafka.setting()).start();
                KafkaProducer<String, String> producer = TestKafka.producer(settings)) {
            producer.initTransactions();
            race("Kafka to Parquet: access", log, service, pipeline, () -> {
                producer.beginTransaction();
                try (Stream<String> all = Files.lines(log.path())) {
                    all.forEach(line -> producer.send(new ProducerRecord<>(topic, line)));
                }
                producer.flush();
                return () -> {
                    producer.commitTransaction();
                    // It returns once the commit's markers are written, so that the flush sees the topic's new end.
                    producer.beginTransaction();
                    producer.send(new ProducerRecord<>(topic, "never committed"))
                            .get();
                    producer.abortTransaction();
                };
            });
            service.stop();
        }
    }

    private double race(String what, LogFile log, PackagedService service, String pipeline, Delivery delivery)
            throws Exception {
        Path theirs = Files.createTempDirectory(work, "duckdb");
        List<Round> rounds = new ArrayList<>();
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            Report.Work timed = delivery.prepare();
            double busyBefore = busySeconds(service);
            double ours = Report.linesPerSecond(lines, () -> {
                timed.run();
                service.flush(pipeline);
            });
            double cores = (busySeconds(service) - busyBefore) * ours / lines;
            if (round >= 0) {
                rounds.add(new Round(ours, cores, Report.linesPerSecond(lines, () -> DuckDbJob.run(log, theirs))));
                assertThat(DuckDbJob.digest(log.workload(), service.table(pipeline)))
                        .as("the rows of %s", what)
                        .isEqualTo(DuckDbJob.digest(log.workload(), theirs));
            }
            for (Path file : DuckDb.files(service.table(pipeline), ".parquet")) {
                Files.delete(file);
            }
        }
        double ours = Report.median(rounds.stream().map(Round::ours).toList());
        report.compare(
                String.format(
                        Locale.ROOT,
                        "%s (%.1f cores)",
                        what,
                        Report.median(rounds.stream().map(Round::cores).toList())),
                ours,
                log.workload() == Workload.DELIMITED ? "DuckDB `read_csv`" : "DuckDB `regexp_extract`",
                Report.median(rounds.stream().map(Round::duckDb).toList()));
        return ours;
    }

    private static double busySeconds(PackagedService service) {
        return ProcessHandle.of(service.pid())
                        .flatMap(process -> process.info().totalCpuDuration())
                        .orElseThrow()
                        .toNanos()
                / 1e9;
    }

    void acknowledgementsAndStart() throws Exception {
        Path home = Files.createTempDirectory(work, "latency");
        String pipeline = Service.addPipeline(home, Workload.ACCESS.pipeline());
        Sender sender = new Sender(LogFile.write(Workload.ACCESS, lines, work), 100);
        long launched = System.nanoTime();
        try (PackagedService service = new PackagedService(home).start()) {
            report.note("From `java -jar` to ready", "%.1f s", (System.nanoTime() - launched) / 1e9);
            URI route = Sender.records(service, pipeline);
            sender.send(route);
            long start = System.nanoTime();
            long[] waits = sender.send(route);
            report.note("Batches of 100 lines, acknowledged", "%,.0f", lines * 1e9 / (System.nanoTime() - start));
            Arrays.sort(waits);
            report.note(
                    "Their wait: median, p99",
                    "%.1f ms, %.1f ms",
                    waits[waits.length / 2] / 1e6,
                    waits[waits.length * 99 / 100] / 1e6);
        }
    }
}
