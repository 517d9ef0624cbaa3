package io.logmill.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.config.format.Compression;
import io.logmill.config.format.FormatKind;
import io.logmill.format.Codecs;
import io.logmill.sink.SinkContract;
import io.logmill.testing.Commands;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Unchecked;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.io.RCFile;
import org.apache.hadoop.hive.ql.io.RCFileOutputFormat;
import org.apache.hadoop.hive.serde2.columnar.BytesRefArrayWritable;
import org.apache.hadoop.hive.serde2.columnar.BytesRefWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoadTest {
    private static final String NUMBERS = "parser: {pattern: '(?<n>\\d+)'}\ncolumns: [{name: n, type: int64}]\n";

    @TempDir
    Path home;

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        return Files.writeString(home.resolve(name), text);
    }

    private Commands.Run load(String yaml, String... paths) throws IOException {
        return Commands.run(Stream.concat(
                        Stream.of("load", write("p.yaml", yaml), "--data-dir", home.resolve("data")),
                        Stream.of(paths).map(home::resolve))
                .toArray());
    }

    private List<String> stored(String columns) {
        return DuckDb.select(columns, home.resolve("data/tables/p")).stream()
                .sorted()
                .toList();
    }

    private String sink(String name, String keys) {
        return name + ": {type: files, path: '" + home.resolve(name) + "', " + keys + "}";
    }

    @Test
    void foldersGlobsAndCompressedFilesAreLoadedOnce() throws IOException {
        write("in/a.log", "1\nbad\n\n");
        write("in/sub/é.log", "2");
        write("in/empty.log", "");
        for (String hidden :
                List.of("in/_SUCCESS", "in/.a.log.crc", "in/_tmp/b.log", "other/x1/no.txt", "other/x1/.3.log")) {
            write(hidden, "99");
        }
        write("other/x1/3.log", "3");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(home.resolve("in/b.log.gz.1")))) {
            out.write("4\r\n5\r\n".getBytes(UTF_8));
        }
        Files.createSymbolicLink(home.resolve("in/current"), home.resolve("in/a.log"));

        Commands.Run first = load(NUMBERS, "in", "in/a.log", "other/x?/*.{log,out}");

        assertThat(first.ok())
                .contains(
                        "files: 5 of 5",
                        "records: 7 (5 matched, 1 unmatched, 0 rejected, 1 skipped)",
                        "5 rows, and 1 dead letters");
        assertThat(first.err()).contains("a.log: line 2, unmatched_row");
        assertThat(load(NUMBERS, "in", "other/x1/3.log").ok()).contains("records: 0", "7 that were already loaded");
        assertThat(stored("n")).containsExactly("1", "2", "3", "4", "5");
        assertThat(DuckDb.deadLetters("raw, key", home.resolve("data")))
                .containsExactly("bad|" + home.resolve("in/a.log"));
    }

    @Test
    void aGrownFileResumesARotatedOneIsNewAndAChangedOneFails() throws IOException {
        for (String content : List.of("1\n2\n", "1\n2\n3\n", "4\n5\n")) {
            write("a.log", content);
            load(NUMBERS, "a.log").ok();
        }
        for (String changed : List.of("4\n6\n7\n", "4\n")) {
            write("a.log", changed);
            assertThat(load(NUMBERS, "a.log"))
                    .matches(run -> run.status() == 1 && run.err().contains("a.log: the file has changed"));
        }
        assertThat(stored("n")).containsExactly("1", "2", "3", "4", "5");
    }

    @Test
    void aContainersFileThatWasLoadedInPiecesGoesOnThatWay() throws IOException {
        String preset = "parser: {type: preset, name: cri}\n";
        String whole = "2025-05-06T10:00:00Z stdout F whole\n";
        String pieces = "2025-05-06T10:00:00Z stdout P a\n2025-05-06T10:00:00Z stdout F b\n";
        Map<String, String> files = Map.of("in/first", pieces, "in/later", whole + pieces, "in/none", whole);
        for (Map.Entry<String, String> file : files.entrySet()) {
            write(file.getKey(), file.getValue());
        }
        load(preset + "framing: lines", "in").ok();
        for (Map.Entry<String, String> file : files.entrySet()) {
            write(file.getKey(), file.getValue() + pieces);
        }
        load(preset, "in").ok();
        assertThat(load(preset, "in").ok()).contains("records: 0");
        assertThat(stored("message")).containsExactly("a", "a", "a", "a", "ab", "b", "b", "b", "b", "whole", "whole");
    }

    @Test
    void aSyslogFileThatWasLoadedLineByLineGoesOnThatWayIntoTheSameTextTable() throws IOException {
        String preset =
                "parser: {type: preset, name: syslog}\ncolumns: [message]\nsinks: {text: {type: files, format: text, path: '"
                        + home.resolve("text") + "'}}\n";
        String first = "May  6 10:00:00 web app: a\\b\n\n\tmore\n";
        write("syslog", first);
        load(preset + "framing: lines", "syslog").ok();
        write("syslog", first + "May  6 10:00:01 web app: c\\d\n");

        assertThat(load(preset, "syslog").ok()).contains("records: 1 (1 matched");
        assertThat(DuckDb.files(home.resolve("text"), ".txt"))
                .map(file -> Files.readString(file))
                .containsExactlyInAnyOrder("a\\b\n", "c\\d\n");
    }

    @Test
    void w3cFilesWithTheSameDirectivesAreToldApartByWhatFollows() throws IOException {
        for (String number : List.of("1", "2")) {
            write("a.log", "#Software: x\n#Version: 1.0\n#Fields: n\n" + number + "\n");
            load("parser: {type: w3c}\ncolumns: [n]", "a.log").ok();
        }
        assertThat(stored("n")).containsExactly("1", "2");
    }

    @Test
    void filesWithTheSameHeaderAreToldApartByWhatFollows() throws IOException {
        for (String content : List.of("x,n\n", "x,n\na,1\n", "x,n\na,1\nb,2\n", "x,n\nc,3\n")) {
            write("a.csv", content);
            load("parser: {type: delimited, header: true}\ncolumns: [n]", "a.csv")
                    .ok();
        }
        assertThat(stored("n")).containsExactly("1", "2", "3");
    }

    @Test
    void skippingAHeaderLaterDoublesNothing() throws IOException {
        write("a.log", "title\n1\n");
        load(NUMBERS, "a.log").ok();
        assertThat(load(NUMBERS + "files: {skip-header-lines: 1}", "a.log").err())
                .contains("other records");
        assertThat(stored("n")).containsExactly("1");
    }

    @Test
    void aSinkThatIsBehindCatchesUpAlone() throws IOException {
        write("a.log", "1\n2\n");
        load(NUMBERS + "sinks: {" + sink("old", "") + "}", "a.log").ok();
        write("a.log", "1\n2\n3\n");

        load(NUMBERS + "sinks: {" + sink("old", "") + ", " + sink("new", "") + "}", "a.log")
                .ok();

        assertThat(List.of("old", "new"))
                .allSatisfy(table ->
                        assertThat(DuckDb.select("n", home.resolve(table))).containsExactlyInAnyOrder("1", "2", "3"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16"})
    void marginsAreCutFromEachFileAndFoldersFillColumns(String charset) throws IOException {
        Files.writeString(write("in/Host=a%2Fb/day=1/x", ""), "title\n\n1\nbad\nend\n", Charset.forName(charset));
        Files.writeString(
                write("in/host=__HIVE_DEFAULT_PARTITION__/day=2/x", ""),
                "title\r\nmore\r\n2\r\nend",
                Charset.forName(charset));
        Files.writeString(write("in/host=c/day=3/x", ""), "short", Charset.forName(charset));

        load(
                        "charset: " + charset
                                + "\nfiles: {skip-header-lines: 2, skip-footer-lines: 1}\nparser: {pattern: '(?<n>\\d+)'}\ncolumns: [n, host]\nsinks: {"
                                + sink("out", "partition-by: [day]") + "}",
                        "in")
                .ok();

        assertThat(DuckDb.select("n, host, day", home.resolve("out"))).containsExactlyInAnyOrder("1|a/b|1", "2|null|2");
        assertThat(DuckDb.deadLetters("raw, line", home.resolve("out"))).containsExactly("bad|4");
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"TSFILE", "PLUGIN"})
    void everyFormatLoadsIntoTheSameRows(FormatKind format) throws IOException {
        Path input = write("in.csv", SinkContract.EVERY_TYPE_LINES);
        String expected = Commands.run("parse", write("p.yaml", SinkContract.EVERY_TYPE), input)
                .ok();
        load(
                        SinkContract.EVERY_TYPE + "sinks: {"
                                + sink("first", "format: " + format + ", compression: gzip, partition-by: [i8]") + "}",
                        "in.csv")
                .ok();

        load(SinkContract.EVERY_TYPE.replace("type: delimited", "type: delimited, style: hive"), "first")
                .ok();

        assertThat(Commands.run("cat", home.resolve("data/tables/p")).ok().lines())
                .containsExactlyInAnyOrderElementsOf(expected.lines().toList());
    }

    @Test
    void filesOfOtherProgramsGiveTheirLinesToTheParser() throws IOException {
        Configuration settings = new Configuration(false);
        org.apache.hadoop.fs.Path in = new org.apache.hadoop.fs.Path(
                Files.createDirectory(home.resolve("in")).toUri());
        try (SequenceFile.Writer flume = SequenceFile.createWriter(
                settings,
                SequenceFile.Writer.file(new org.apache.hadoop.fs.Path(in, "FlumeData.1")),
                SequenceFile.Writer.keyClass(org.apache.hadoop.io.LongWritable.class),
                SequenceFile.Writer.valueClass(BytesWritable.class))) {
            flume.append(new org.apache.hadoop.io.LongWritable(5), new BytesWritable(new byte[] {'1'}));
        }
        RCFileOutputFormat.setColumnNumber(settings, 1);
        RCFile.Writer hive = new RCFile.Writer(
                org.apache.hadoop.fs.FileSystem.getLocal(settings),
                settings,
                new org.apache.hadoop.fs.Path(in, "000000_0"),
                null,
                Codecs.hadoopCodec(Compression.DEFLATE));
        for (String cell : List.of("2", "3", "44")) {
            BytesRefArrayWritable row = new BytesRefArrayWritable(1);
            row.set(0, new BytesRefWritable(cell.getBytes(UTF_8)));
            hive.append(row);
        }
        hive.close();
        DuckDb.query("COPY (SELECT '5' AS line) TO '" + home.resolve("in/raw.parquet") + "'");
        DuckDb.query("COPY (SELECT 'x' AS other, 6 AS N) TO '" + home.resolve("in/typed.parquet") + "'");

        load(NUMBERS, "in").ok();

        assertThat(stored("n")).containsExactly("1", "2", "3", "44", "5", "6");
    }

    @Test
    void aBase64LineWithoutTheSignatureIsADeadLetter() throws IOException {
        write("000000_0", "U2hp\nWGhp\n!!\nU2hv\n");

        load("files: {format: base64, signature: S}\nparser: {pattern: '(?<s>.*)'}", "000000_0")
                .ok();

        assertThat(stored("s")).containsExactly("hi", "ho");
        assertThat(DuckDb.deadLetters("raw, line, message", home.resolve("data")))
                .containsExactly("WGhp|2|a line does not begin with the signature 'S'", "!!|3|a line is not Base64");
    }

    @Test
    void recordsAreCopiedOnlyBetweenEqualDelimiters() throws IOException {
        String sound = "'a',b\n'c\nd',it\\'s\n";
        write("in", sound + "'x'y,z\n'open,z\n");
        String parser = "parser: {type: delimited, style: mysql}\ncolumns: [x, y]\n";

        load(parser + "sinks: {" + sink("same", "format: text, style: mysql") + "}", "in")
                .ok();
        load(parser + "sinks: {" + sink("other", "format: text, escaped-by: '\\'") + "}", "in")
                .ok();

        assertThat(DuckDb.files(home.resolve("same"), ".txt").get(0)).content().isEqualTo(sound);
        assertThat(DuckDb.deadLetters("line", home.resolve("same"))).containsExactly("4", "5");
        assertThat(DuckDb.files(home.resolve("other"), ".txt").get(0)).content().isEqualTo("a\1b\nc\\nd\1it's\n");
    }

    @Test
    void aFileThatFailsIsNamedAndTheOthersAreLoaded() throws IOException {
        write("in/a.gz", "not gzip");
        Files.createSymbolicLink(home.resolve("in/aa"), home.resolve("gone"));
        Files.writeString(home.resolve("in/ab"), "3", StandardCharsets.UTF_16);
        write("in/b.zip", "PK");
        write("in/c.parquet", "PAR1 cut short");
        write("in/d.log", "1\nx\n");
        write("in/e.log", "2\n");

        Commands.Run run = load(NUMBERS + "policies: {unmatched-row: reject}\non-reject: stop", "in");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err())
                .contains(
                        "a.gz: it cannot be unpacked",
                        "in/aa: ",
                        "ab: it is UTF-16",
                        "b.zip: this kind",
                        "c.parquet: ",
                        "d.log: line 2, unmatched_row");
        assertThat(stored("n")).containsExactly("2");
        assertThat(load(NUMBERS, "gone*").err()).contains("no file or folder");
        assertThat(load(NUMBERS, "data/tables/p").refusal()).contains("writes to");
        Files.createSymbolicLink(home.resolve("link"), home.resolve("data/tables"));
        assertThat(load(NUMBERS, "link/p").refusal()).contains("writes to");
    }

    @Test
    void aFolderFillsOnlyWhatTheRecordLacks() throws IOException {
        write("b=folder/c=folder/in", "1,x,y\n2,x");
        load("parser: {type: delimited}\ncolumns: [a, b, c]", "b=folder").ok();
        assertThat(stored("a, b, c")).containsExactly("1|x|y", "2|x|folder");
    }

    @Test
    void anotherCountOfHeaderLinesDoublesNothing() throws IOException {
        write("a.log", "title\nnames\n1\n");
        load(NUMBERS + "files: {skip-header-lines: 1}", "a.log").ok();
        for (int lines : List.of(0, 2)) {
            assertThat(load(NUMBERS + "files: {skip-header-lines: " + lines + "}", "a.log")
                            .status())
                    .isOne();
        }
        assertThat(stored("n")).containsExactly("1");
    }

    @Test
    void manySmallFilesGiveFewAndAFileThatFailsHalfWayLeavesNoRowInThem() throws IOException {
        for (int n = 0; n < 300; n++) {
            write("in/" + n + ".log", n + "\n");
        }
        // Its first batches are in the shared file by the time its last line fails it.
        write("in/150.log", "150\n".repeat(20_000) + "x\n");
        String strict = NUMBERS + "policies: {unmatched-row: reject}\non-reject: stop";

        Commands.Run run = load(strict, "in");

        assertThat(run.err()).contains("150.log: line 20001");
        assertThat(run.out()).contains("files: 299 of 300", "records: 299 (", "299 rows");
        assertThat(stored("n")).hasSize(299).doesNotHaveDuplicates().doesNotContain("150");
        assertThat(DuckDb.files(home, ".parquet"))
                .hasSizeLessThanOrEqualTo(Runtime.getRuntime().availableProcessors() + 1);
        assertThat(DuckDb.files(home, ".staged")).isEmpty();

        write("in/150.log", "150\n");
        assertThat(load(strict, "in").ok()).contains("records: 1 (", "299 that were already loaded");
        assertThat(stored("n")).hasSize(300).doesNotHaveDuplicates();
        assertThat(DuckDb.files(home, ".manifest"))
                .singleElement()
                .satisfies(manifest -> assertThat(manifest).content().doesNotContain("file-"));
    }

    @Test
    void oversizedLinesAreKeptWholeAlthoughAnotherThreadWritesThem() throws IOException {
        String lines = "7\n".repeat(200_000);
        // UTF-16 is decoded into a temporary file, which is gone once the last line has been read.
        Files.writeString(
                home.resolve("a.log"),
                lines + "x".repeat(3 << 20) + "\n" + lines + "y".repeat(3 << 20),
                StandardCharsets.UTF_16);

        load(NUMBERS + "charset: UTF-16", "a.log").ok();

        assertThat(stored("count(*)")).containsExactly("400000");
        assertThat(DuckDb.deadLetters("line, raw[1], length(raw)", home.resolve("data")))
                .containsExactlyInAnyOrder("200001|x|3145728", "400002|y|3145728");
    }

    @Test
    void twoLoadsOfTheSameFilesAtOnceStoreEachOnce() throws IOException {
        for (int n = 0; n < 200; n++) {
            write("in/" + n + ".log", n + "\n");
        }
        Object[] command = {"load", write("p.yaml", NUMBERS), "--data-dir", home.resolve("data"), home.resolve("in")};

        Stream.generate(() ->
                        CompletableFuture.supplyAsync(() -> Commands.run(command), task -> new Thread(task).start()))
                .limit(2)
                .toList()
                .forEach(CompletableFuture::join);
        Commands.run(command).ok();

        assertThat(stored("n")).hasSize(200).doesNotHaveDuplicates();
    }

    @Test
    void copiedRecordsAndTypedRowsCanShareALoad() throws IOException {
        write("in/a.txt", "1,a\n");
        DuckDb.query("COPY (SELECT '2' AS x, 'b' AS y) TO '" + home.resolve("in/b.parquet") + "'");
        write("in/c.txt", "3,c\n");
        Path pipeline = write(
                "p.yaml",
                "parser: {type: delimited, style: mysql}\ncolumns: [x, y]\nsinks: {"
                        + sink("out", "format: text, style: mysql") + "}");

        Commands.run("load", pipeline, "--threads", 1, home.resolve("in")).ok();

        assertThat(DuckDb.files(home.resolve("out"), ".txt").stream()
                        .flatMap(file -> Unchecked.get(() -> Files.readAllLines(file)).stream()))
                .containsExactlyInAnyOrder("1,a", "2,b", "3,c");
    }
}
