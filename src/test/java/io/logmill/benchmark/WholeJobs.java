package io.logmill.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.testing.Commands;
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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.springframework.util.FileSystemUtils;

/** Lines to committed Parquet, by the packaged jar and by DuckDB in turns, so that both meet the same machine. */
final class WholeJobs {
    static final int BATCH_LINES = 5_000;

    static final int WARM_UP_ROUNDS = 4;
    static final int ROUNDS = 5;

    private final Path work;
    private final int lines;
    private final Report report;
    private final Map<Workload, Double> overHttp = new EnumMap<>(Workload.class);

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
                overHttp.put(
                        workload,
                        race(
                                "HTTP to Parquet: " + workload,
                                log,
                                service,
                                pipeline,
                                posting,
                                DuckDbQuery.of(workload, log.path())));
                service.stop();
            }
        }
        return overHttp.get(workload);
    }

    /** DuckDB's own job, from a file to Parquet. The command runs in this JVM, as DuckDB does, and last once in a new one. */
    void fromFile(Workload workload) throws Exception {
        LogFile log = LogFile.write(workload, lines, work);
        Path home = Files.createTempDirectory(work, "load");
        Path pipeline = Files.writeString(home.resolve("web.yaml"), workload.pipeline());
        Path data = home.resolve("data");
        Path folder = Files.createTempDirectory(work, "duckdb");
        DuckDbQuery query = DuckDbQuery.of(workload, log.path()).get(0);
        String[] load = {"load", pipeline.toString(), log.path().toString(), "--data-dir", data.toString()};
        List<Double> ours = new ArrayList<>();
        List<Double> theirs = new ArrayList<>();
        try (DuckDbJob duckDb = new DuckDbJob()) {
            for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                double speed = Report.linesPerSecond(
                        lines,
                        () -> assertThat(Commands.run((Object[]) load).status()).isZero());
                double peer = Report.linesPerSecond(lines, () -> duckDb.run(query, folder));
                if (round >= 0) {
                    ours.add(speed);
                    theirs.add(peer);
                    assertThat(DuckDbJob.digest(workload, data)).isEqualTo(DuckDbJob.digest(workload, folder));
                }
                FileSystemUtils.deleteRecursively(data);
                Files.delete(folder.resolve("rows.parquet"));
            }
        }
        String peer = "DuckDB " + query.name();
        report.compare("File to Parquet with `load`: " + workload, Report.median(ours), peer, Report.median(theirs));
        ProcessBuilder cold = PackagedService.command(home, load).inheritIO();
        report.compare(
                "The same with the JVM's start and no warm-up",
                Report.linesPerSecond(
                        lines, () -> assertThat(cold.start().waitFor()).isZero()),
                peer,
                Report.median(theirs));
    }

    /** The lines are produced in a transaction, one to a message. The clock starts when it commits. */
    void fromKafka() throws Exception {
        LogFile log = LogFile.write(Workload.ACCESS, lines, work);
        Path home = Files.createTempDirectory(work, "kafka");
        try (HeldTopic topic = new HeldTopic();
                PackagedService service = new PackagedService(home, TestKafka.setting())) {
            String pipeline =
                    Service.addPipeline(home, Workload.ACCESS.pipeline() + "kafka: {topics: [" + topic.name + "]}");
            race(
                    "Kafka to Parquet: access",
                    log,
                    service.start(),
                    pipeline,
                    () -> topic.hold(log.path()),
                    DuckDbQuery.of(Workload.ACCESS, log.path()).subList(0, 1));
            service.stop();
        }
    }

    private double race(
            String what,
            LogFile log,
            PackagedService service,
            String pipeline,
            Delivery delivery,
            List<DuckDbQuery> queries)
            throws Exception {
        Path folder = Files.createTempDirectory(work, "duckdb");
        List<Double> ours = new ArrayList<>();
        List<Double> cores = new ArrayList<>();
        Map<DuckDbQuery, List<Double>> theirs = new LinkedHashMap<>();
        Set<String> digests = new HashSet<>();
        double firstRound = 0;
        long bytes = 0;
        try (DuckDbJob duckDb = new DuckDbJob()) {
            // DuckDB has no compiler to warm up, only its memory and the file's pages.
            for (DuckDbQuery query : queries) {
                duckDb.run(query, folder);
                digests.add(DuckDbJob.digest(log.workload(), folder));
                theirs.put(query, new ArrayList<>());
            }
            for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                Report.Work timed = delivery.prepare();
                double busyBefore = busySeconds(service);
                double speed = Report.linesPerSecond(lines, () -> {
                    timed.run();
                    service.flush(pipeline);
                });
                firstRound = round == -WARM_UP_ROUNDS ? speed : firstRound;
                if (round >= 0) {
                    bytes = bytesOf(service.table(pipeline));
                    ours.add(speed);
                    cores.add((busySeconds(service) - busyBefore) * speed / lines);
                    // Meanwhile the service finishes its housekeeping, which must not fall into DuckDB's time.
                    digests.add(DuckDbJob.digest(log.workload(), service.table(pipeline)));
                    assertThat(digests).as("the rows of %s", what).hasSize(1);
                    for (DuckDbQuery query : queries) {
                        Files.delete(folder.resolve("rows.parquet"));
                        theirs.get(query).add(Report.linesPerSecond(lines, () -> duckDb.run(query, folder)));
                    }
                }
                for (Path file : DuckDb.files(service.table(pipeline), ".parquet")) {
                    Files.delete(file);
                }
            }
        }
        String title = String.format(Locale.ROOT, "%s (%.1f cores)", what, Report.median(cores));
        theirs.forEach((query, speeds) ->
                report.compare(title, Report.median(ours), "DuckDB " + query.name(), Report.median(speeds)));
        report.compare("Its first round after the start", firstRound, "warm", Report.median(ours));
        report.compare("Bytes of its Parquet", bytes, "DuckDB's", bytesOf(folder));
        return Report.median(ours);
    }

    private static long bytesOf(Path folder) {
        return DuckDb.files(folder, ".parquet").stream()
                .mapToLong(file -> file.toFile().length())
                .sum();
    }

    private static double busySeconds(PackagedService service) {
        return service.processorTime().toNanos() / 1e9;
    }

    void acknowledgements() throws Exception {
        Path home = Files.createTempDirectory(work, "latency");
        String pipeline = Service.addPipeline(home, Workload.ACCESS.pipeline());
        Sender sender = new Sender(LogFile.write(Workload.ACCESS, lines, work), 100);

        try (PackagedService service = new PackagedService(home).start()) {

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
