package io.logmill.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.storage.Folder;
import io.logmill.storage.FoundFile;
import io.logmill.testing.Commands;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Names;
import io.logmill.testing.PackagedService;
import io.logmill.testing.Programs;
import io.logmill.testing.Service;
import io.logmill.testing.TestHdfs;
import io.logmill.testing.TestKudu;
import io.logmill.testing.TsFiles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar, from HDFS into HDFS and Kudu. */
class LoadIT {
    private static final int FILES = 4;
    private static final int LINES = 30_000;

    @TempDir
    Path home;

    @Test
    void killsStoreNothingTwice() throws Exception {
        String input = TestHdfs.newFolder();
        String lake = TestHdfs.newFolder();
        String table = Names.unique("table");
        for (int file = 0; file < FILES; file++) {
            boolean isPacked = file % 2 == 1;
            OutputStream out = Folder.at(input).create("part=" + file + (isPacked ? "/log.gz" : "/log"));
            try (PrintStream lines = new PrintStream(
                    new BufferedOutputStream(isPacked ? new GZIPOutputStream(out) : out), false, UTF_8)) {
                IntStream.range(file * LINES, (file + 1) * LINES)
                        .forEach(n -> lines.println((n % 1_000 == 0 ? "bad" : "") + n));
            }
        }
        Files.writeString(home.resolve("p.yaml"), """
                parser: {pattern: '(?<n>\\d+)'}
                columns: [{name: n, type: int64}, {name: part, type: int32}]
                sinks:
                  lake: {type: files, path: '%s', format: parquet, partition-by: [part], roll: {age: 1ms}}
                  hot: {type: kudu, masters: '%s', table: %s, create: {replicas: 1}}
                """.formatted(lake, TestKudu.masters(), table));
        ProcessBuilder load = PackagedService.command(home, "load", "p.yaml", input + "/part=*")
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("load.log").toFile());

        for (int kill = 0; kill < 2; kill++) {
            int before = dataFiles(lake);
            Process process = load.start();
            try {
                await().atMost(Duration.ofMinutes(1))
                        .pollInterval(Duration.ofMillis(10))
                        .until(() -> dataFiles(lake) > before + 2);
                assertThat(process.isAlive()).isTrue();
            } finally {
                process.destroyForcibly().waitFor();
            }
        }
        assertThat(load.start().waitFor())
                .as(Files.readString(home.resolve("load.log")))
                .isZero();

        int rows = FILES * LINES / 1_000 * 999;
        Path copy = TestHdfs.download(lake, home);
        assertThat(DuckDb.select("count(*), count(DISTINCT n), bool_and(part = n // " + LINES + ")", copy))
                .containsExactly(rows + "|" + rows + "|true");
        assertThat(new HashSet<>(TestKudu.scan(table, "n"))).hasSize(rows).hasSameSizeAs(TestKudu.scan(table, "n"));
        assertThat(List.of(copy, home.resolve("data/dead-letters")))
                .allSatisfy(letters -> assertThat(DuckDb.deadLetters("raw", letters))
                        .hasSize(FILES * LINES - rows)
                        .doesNotHaveDuplicates());
    }

    private static int dataFiles(String table) throws IOException {
        return Folder.at(table).exists("") ? FoundFile.under(table).size() : 0;
    }

    /** Flume stalled for ever on an event with more rows than its batch. */
    @Test
    void anImportedFlumeAgentWritesEveryMatchOfAnEvent() throws Exception {
        String table = TestKudu.createTable("id int32 key", "v bool");
        String agent = """
                a.sinks.k.type = org.apache.kudu.flume.sink.KuduSink
                a.sinks.k.masterAddresses = %s
                a.sinks.k.tableName = %s
                a.sinks.k.batchSize = 2
                a.sinks.k.producer = org.apache.kudu.flume.sink.RegexpKuduOperationsProducer
                a.sinks.k.producer.pattern = (?<id>\\\\d+)=(?<v>[^;]*)
                """.formatted(TestKudu.masters(), table);
        String name = Service.addPipeline(
                home,
                Commands.run(agent.getBytes(UTF_8), "import", "flume", "-").ok());
        try (Service service = Service.start(home)) {
            service.ingest(
                    name,
                    "[{\"headers\":{},\"body\":\"1=TRUE;2=1;3=yes\"},{\"body\":\"99999999999=x\"}]",
                    "Content-Type",
                    "application/json");
            service.flush(name);
        }
        assertThat(TestKudu.scan(table, "id", "v")).containsExactly("1|true", "2|false", "3|false");
        assertThat(DuckDb.deadLetters("reason", home.resolve("data/dead-letters")))
                .containsExactly("bad_column_value");
    }

    @Test
    void tsFilesAndOrcAreReadAndWrittenOnHdfs() throws Exception {
        String input = TestHdfs.newFolder();
        String output = TestHdfs.newFolder();
        try (OutputStream out = Folder.at(input).create("a.tsfile")) {
            Files.copy(TsFiles.writeTree(home.resolve("a.tsfile")), out);
        }
        Files.writeString(home.resolve("p.yaml"), """
        parser: {type: json}
        columns: [{name: time_stamp, type: int64}, device_id]
        sinks:
          series: {type: files, path: '%s/series', format: tsfile, time-column: time_stamp, device-columns: [device_id]}
          orc: {type: files, path: '%<s/orc', format: orc}
        """.formatted(output));

        Programs.run(
                PackagedService.command(home, "load", home.resolve("p.yaml").toString(), input)
                        .command()
                        .toArray());

        String printed = Programs.run(
                PackagedService.command(home, "cat", output).command().toArray());
        assertThat(printed.lines().filter("{\"time_stamp\":300,\"device_id\":\"root.plant.d2\"}"::equals))
                .as(printed)
                .hasSize(2);
        assertThat(TsFiles.query(TestHdfs.download(output, home), "series", "time_stamp"))
                .hasSize(4);
    }
}
