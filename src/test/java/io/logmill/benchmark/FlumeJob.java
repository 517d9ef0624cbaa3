package io.logmill.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.DuckDb;
import io.logmill.testing.Peers;
import io.logmill.testing.Ports;
import io.logmill.testing.Programs;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.json.JsonMapper;

/** Flume with its HTTP source, a regex extractor, a file channel, and the HDFS sink writing text to the local disk. */
final class FlumeJob {
    private static final int LINES = 200_000;

    private FlumeJob() {}

    /** The lines a second that it stores, after one round to warm up. */
    static double run(Path work) throws Exception {
        LogFile log = LogFile.write(Workload.ACCESS, LINES, work);
        Path home = Files.createTempDirectory(work, "flume");
        int port = Ports.free();
        Sender sender = eventsOf(log, home.resolve("events.json"));
        Process agent = new ProcessBuilder(
                        Programs.jdkTool("java").toString(),
                        "-Xmx512m",
                        "-cp",
                        Peers.classPath("flume"),
                        "org.apache.flume.node.Application",
                        "--name",
                        "a",
                        "--conf-file",
                        configure(home, port).toString())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("flume.log").toFile())
                .start();
        try {
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .untilAsserted(() -> new Socket("127.0.0.1", port).close());
            double speed = 0;
            for (int round = 1; round <= 2; round++) {
                long bytes = round * Files.size(log.path());
                speed = Report.linesPerSecond(LINES, () -> {
                    sender.send(URI.create("http://127.0.0.1:" + port + "/"));
                    await().atMost(Duration.ofMinutes(10))
                            .until(() -> DuckDb.files(home.resolve("out"), ".log").stream()
                                            .mapToLong(file -> file.toFile().length())
                                            .sum()
                                    >= bytes);
                });
            }
            assertThat(DuckDb.query("SELECT count(*), sum(hash(line)) FROM " + DuckDbJob.lines(home + "/out/*.log")))
                    .isEqualTo(DuckDb.query("SELECT 2 * count(*), 2 * sum(hash(line)) FROM "
                            + DuckDbJob.lines(log.path().toString())));
            return speed;
        } finally {
            agent.destroyForcibly().waitFor();
        }
    }

    private static Sender eventsOf(LogFile log, Path file) throws IOException {
        List<String> lines = Files.readAllLines(log.path());
        long[] bounds = new long[LINES / WholeJobs.BATCH_LINES + 1];
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int batch = 0; batch < bounds.length - 1; batch++) {
                byte[] events = JsonMapper.shared()
                        .writeValueAsBytes(
                                lines
                                        .subList(batch * WholeJobs.BATCH_LINES, (batch + 1) * WholeJobs.BATCH_LINES)
                                        .stream()
                                        .map(line -> Map.of("headers", Map.of(), "body", line))
                                        .toList());
                out.write(events);
                bounds[batch + 1] = bounds[batch] + events.length;
            }
        }
        return new Sender(file, bounds);
    }

    private static Path configure(Path home, int port) throws IOException {
        List<String> names =
                Workload.ACCESS.fields().stream().map(Workload.Field::name).toList();
        String agent = """
                a.sources = in
                a.channels = disk
                a.sinks = out
                a.sources.in.type = http
                a.sources.in.bind = 127.0.0.1
                a.sources.in.port = %1$d
                a.sources.in.channels = disk
                a.sources.in.interceptors = fields
                a.sources.in.interceptors.fields.type = regex_extractor
                a.sources.in.interceptors.fields.regex = %2$s
                a.sources.in.interceptors.fields.serializers = %3$s
                a.channels.disk.type = file
                a.channels.disk.checkpointDir = %4$s/checkpoint
                a.channels.disk.dataDirs = %4$s/channel
                a.sinks.out.type = hdfs
                a.sinks.out.channel = disk
                a.sinks.out.hdfs.path = file://%4$s/out
                a.sinks.out.hdfs.fileType = DataStream
                a.sinks.out.hdfs.fileSuffix = .log
                a.sinks.out.hdfs.batchSize = 10000
                a.sinks.out.hdfs.rollCount = %5$d
                a.sinks.out.hdfs.rollSize = 0
                a.sinks.out.hdfs.rollInterval = 0
                a.sinks.out.hdfs.idleTimeout = 1
                a.sinks.out.maxBackoffSleep = 100
                """.formatted(
                        port, Workload.ACCESS.pattern().replace("\\", "\\\\"), String.join(" ", names), home, LINES);
        return Files.writeString(
                home.resolve("agent.properties"),
                agent
                        + names.stream()
                                .map(name -> "a.sources.in.interceptors.fields.serializers." + name + ".name = " + name
                                        + "\n")
                                .collect(Collectors.joining()));
    }
}
