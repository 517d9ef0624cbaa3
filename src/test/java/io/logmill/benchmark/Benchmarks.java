package io.logmill.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.springframework.util.FileSystemUtils;

/** Runs Logmill and its peers on the same lines, checks that their rows agree, and prints the ratios. */
public final class Benchmarks {
    /** Of a whole job. Fewer, in steps of 25,000, show quickly whether the parts work. */
    private static final int LINES = Integer.getInteger("benchmark.lines", 2_000_000);

    private final Path work = Path.of("target/benchmark").toAbsolutePath();
    private final Report report = new Report();
    private final WholeJobs jobs = new WholeJobs(work, LINES, report);

    private final LimitJobs limits = new LimitJobs(work, LINES, report);
    private final ScaleJobs scale = new ScaleJobs(work, LINES, report);

    private final IcebergJobs iceberg = new IcebergJobs(work, LINES, report);

    private Benchmarks() {}

    /** Takes the names of the parts to run; none for all. */
    public static void main(String[] names) {
        int status = 0;
        try {
            new Benchmarks().run(List.of(names));
        } catch (Exception | AssertionError e) {
            e.printStackTrace();
            status = 1;
        }
        // The test servers' threads would keep the JVM alive.
        System.exit(status);
    }

    private Map<String, Report.Work> parts() {
        Map<String, Report.Work> parts = new LinkedHashMap<>();
        parts.put("access", () -> jobs.overHttp(Workload.ACCESS));
        parts.put(
                "damaged",
                () -> report.compare(
                        "10% of the lines damaged",
                        jobs.overHttp(Workload.DAMAGED), "none damaged", jobs.overHttp(Workload.ACCESS)));
        parts.put("syslog", () -> jobs.overHttp(Workload.SYSLOG));
        parts.put("grok", () -> jobs.overHttp(Workload.GROK));
        parts.put("delimited", () -> jobs.overHttp(Workload.DELIMITED));
        parts.put("json", () -> jobs.overHttp(Workload.JSON));
        parts.put("json-file", () -> jobs.fromFile(Workload.JSON));
        parts.put("enriched", new EnrichedJob(work, LINES, report)::run);
        parts.put("protocols", new ProtocolJobs(work, LINES, report)::run);
        parts.put("latency", jobs::acknowledgements);
        parts.put("start", new StartJob(work, report)::run);
        parts.put("small-heap", limits::smallHeap);
        parts.put("tenfold", limits::tenfold);
        parts.put("disk", limits::disk);
        parts.put(
                "flume",
                () -> report.compare(
                        "HTTP to stored: access",
                        jobs.overHttp(Workload.ACCESS),
                        "Flume, file channel, text files",
                        FlumeJob.run(work, LINES / 5)));
        parts.put("offsets", () -> stage(OffsetsStage.class, "Offsets", "`java.util.regex`"));
        parts.put(
                "typing",
                () -> stage(TypingStage.class, "Match and typing", "`java.util.regex` and the JDK's parsers"));
        parts.put("java-grok", () -> stage(GrokStage.class, "Match and typing", "java-grok, untyped"));
        parts.put("parquet", () -> {
            stage(ParquetStage.class, "Parquet encoding", "parquet-java's row API");
            ParquetStage.compareFiles(work, report);
        });
        parts.put("transcoding", () -> stage(TranscodeStage.class, "Transcoding", "Sqoop's parser and formatter"));
        parts.put("iceberg", iceberg::againstFiles);
        parts.put("compaction", new CompactionJob(work, report)::run);
        parts.put("pipelines", scale::pipelines);
        parts.put("dead-letters", scale::deadLetters);
        // Last, because their servers stay up.
        parts.put("kafka", jobs::fromKafka);
        parts.put("iceberg-connect", iceberg::againstConnect);
        parts.put("partitions", scale::partitions);
        parts.put("kudu", () -> new KuduJob(work, LINES / 5).run(report));
        return parts;
    }

    private void run(List<String> names) throws Exception {
        Map<String, Report.Work> parts = parts();
        assertThat(parts.keySet()).as("the parts").containsAll(names);
        FileSystemUtils.deleteRecursively(work);
        Files.createDirectories(work);
        List<String> failed = new ArrayList<>();
        for (Map.Entry<String, Report.Work> part : parts.entrySet()) {
            if (names.isEmpty() || names.contains(part.getKey())) {
                long start = System.nanoTime();
                try {
                    part.getValue().run();
                } catch (Exception | AssertionError e) {
                    e.printStackTrace();
                    failed.add(part.getKey());
                }
                System.err.printf("The part %s took %.0f s.%n", part.getKey(), (System.nanoTime() - start) / 1e9);
            }
        }
        System.out.printf(
                "%n%d cores, JDK %s%n%n%s%n", Runtime.getRuntime().availableProcessors(), Runtime.version(), report);
        assertThat(failed)
                .as("the parts that failed, whose logs are in %s", work)
                .isEmpty();
        FileSystemUtils.deleteRecursively(work);
    }

    private void stage(Class<?> stage, String what, String peer) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(stage.getName())
                .forks(3)
                .jvmArgs("-Xmx512m")
                .warmupIterations(3)
                .warmupTime(TimeValue.seconds(1))
                .measurementIterations(2)
                .measurementTime(TimeValue.seconds(1))
                .operationsPerInvocation(Sample.LINES)
                .shouldFailOnError(true)
                .output(work.resolve("jmh.log").toString())
                .build();
        // The best iteration counts, because the JIT compiler leaves java.util.regex several times slower in some JVMs.
        Map<String, Map<String, Double>> speeds = new TreeMap<>();
        for (RunResult result : new org.openjdk.jmh.runner.Runner(options).run()) {
            speeds.computeIfAbsent(
                            result.getParams()
                                    .getParam("workload")
                                    .toLowerCase(Locale.ROOT)
                                    .replace('_', ' '),
                            workload -> new HashMap<>())
                    .put(
                            result.getPrimaryResult().getLabel(),
                            result.getPrimaryResult().getStatistics().getMax());
        }
        speeds.forEach((workload, speed) ->
                report.compare(what + ": " + workload, speed.get("logmill"), peer, speed.get("peer")));
    }
}
