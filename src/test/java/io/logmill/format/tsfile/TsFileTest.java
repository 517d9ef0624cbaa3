package io.logmill.format.tsfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.logmill.row.Micros;
import io.logmill.sink.SinkContract;
import io.logmill.testing.Commands;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Parsed;
import io.logmill.testing.Peers;
import io.logmill.testing.Programs;
import io.logmill.testing.TsFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.write.TsFileWriter;
import org.apache.tsfile.write.record.TSRecord;
import org.apache.tsfile.write.schema.MeasurementSchema;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TsFileTest {
    private static final String POINTS =
            "parser: {type: delimited, null-string: '-'}\ncolumns: [Host, {name: t, type: int64}, {name: v, type: double}]\n";

    @TempDir
    Path folder;

    @Nested
    class Contract extends SinkContract {
        @Override
        protected String withSink(String yaml, String keys) {
            return super.withSink(
                    yaml.replace("text]", "text, {name: at, from: meta.received}]")
                            .replace("type: timestamp}\n", "type: timestamp}\n  - {name: at, from: meta.received}\n"),
                    keys);
        }

        @Override
        protected String sinkKeys() {
            return "type: files, path: '" + home.resolve("table")
                    + "', format: tsfile, time-column: at, equal-times: shift";
        }

        @Override
        protected List<String> read(String... columns) {
            String[] withTime = Stream.concat(
                            Stream.of(columns).filter(column -> !column.equals("at")), Stream.of("at"))
                    .toArray(String[]::new);
            return TsFiles.query(home.resolve("table"), "it", withTime).stream()
                    .map(row -> IntStream.range(0, columns.length)
                            .mapToObj(i -> String.valueOf(
                                    columns[i].equals("ts") && row.get(i + 1) instanceof Long micros
                                            ? Micros.toInstant(micros)
                                            : row.get(i + 1)))
                            .collect(Collectors.joining("|")))
                    .toList();
        }
    }

    private Commands.Run load(String yaml, Path input) throws IOException {
        return Commands.run("load", Files.writeString(folder.resolve("p.yaml"), yaml), input, "--data-dir", folder);
    }

    private List<String> write(String keys, String lines) throws IOException {
        load(
                        POINTS + "sinks: {Logs: {type: files, path: '" + folder.resolve("out")
                                + "', format: tsfile, time-column: t, device-columns: [Host], " + keys + "}}",
                        Files.writeString(folder.resolve("in"), lines))
                .ok();
        return TsFiles.query(folder.resolve("out"), "logs", "host", "v").stream()
                .map(Object::toString)
                .toList();
    }

    @Test
    void timesThatRepeatOrRunBackwardsLoseNoRow() throws IOException {
        long[] times = {100, 100, 90, 101, 95, 200, 202, 201, 203, 100};
        assertThat(write(
                        "",
                        IntStream.range(0, times.length)
                                        .mapToObj(i -> "a," + times[i] + "," + i)
                                        .collect(Collectors.joining("\n"))
                                + "\nb,100,0"))
                .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                IntStream.range(0, times.length).mapToObj(i -> "[" + times[i] + ", a, " + i + ".0]"),
                                Stream.of("[100, b, 0.0]"))
                        .toList());
        assertThat(Commands.run("cat", folder.resolve("out")).ok().lines())
                .hasSize(11)
                .contains("{\"time_stamp\":100,\"device_id\":\"logs.a\",\"host\":\"a\",\"t\":100,\"v\":9.0}");
    }

    @Test
    void shiftingKeepsOneSeriesForADevice() throws IOException {
        assertThat(write("equal-times: shift", "a,5,1\nb,5,2\na,5,3\na,6,4"))
                .containsExactly("[5, a, 1.0]", "[6, a, 3.0]", "[7, a, 4.0]", "[5, b, 2.0]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lz4", "snappy", "zstd", "gzip", "none"})
    void anyDeviceNameAndEveryDigitIsKept(String compression) throws IOException {
        assertThat(write("compression: " + compression, "web-01,1,3.14159\n10.0.0.1,1,NaN\n`é`,1,\n-,1,2\na,,1"))
                .containsExactlyInAnyOrder(
                        "[1, web-01, 3.14159]", "[1, 10.0.0.1, NaN]", "[1, `é`, null]", "[1, null, 2.0]");
        assertThat(DuckDb.deadLetters("raw, message", folder.resolve("out")))
                .containsExactly("a,,1|column t: a TsFile needs a time for every row");
    }

    @Test
    void ourOwnTypesLoadBack() throws IOException {
        Path input = Files.writeString(folder.resolve("in"), SinkContract.EVERY_TYPE_LINES);
        load(
                        SinkContract.EVERY_TYPE + "sinks: {s: {type: files, path: '" + folder.resolve("out")
                                + "', format: tsfile, time-column: ts, device-columns: [i8, bin]}}",
                        input)
                .ok();

        load(SinkContract.EVERY_TYPE, folder.resolve("out")).ok();

        assertThat(Commands.run("cat", folder.resolve("tables/p")).ok().lines())
                .containsExactlyInAnyOrderElementsOf(Commands.run("parse", folder.resolve("p.yaml"), input)
                        .ok()
                        .lines()
                        .limit(2)
                        .toList());
        assertThat(TsFiles.query(folder.resolve("out"), "s", "i32"))
                .containsExactlyInAnyOrder(List.of(1_746_525_600_123L, 1), List.of(-1_500L, Integer.MIN_VALUE));
    }

    @Test
    void everySensorOfEveryDeviceIsRead() throws Exception {
        TsFiles.writeTree(Files.createDirectory(folder.resolve("in")).resolve("a.tsfile"));
        Files.writeString(folder.resolve("in/a.tsfile.resource"), "index");
        assertThat(Commands.run("cat", folder.resolve("in")).ok().lines())
                .containsExactly(
                        "{\"time_stamp\":100,\"device_id\":\"root.plant.d1\",\"Mem\":7,\"cpu\":3.14159,\"on\":null}",
                                "{\"time_stamp\":200,\"device_id\":\"root.plant.d1\",\"Mem\":8,\"cpu\":null,\"on\":null}",
                        "{\"time_stamp\":100,\"device_id\":\"root.plant.d2\",\"Mem\":null,\"cpu\":0.5,\"on\":null}",
                                "{\"time_stamp\":300,\"device_id\":\"root.plant.d2\",\"Mem\":null,\"cpu\":null,\"on\":true}");
    }

    @Test
    void theConnectorsTableGetsAllItsSensorsAndAMisfitIsNamed() throws Exception {
        Path input = TsFiles.writeTree(folder.resolve("a.tsfile"));
        Function<String, String> imported = type -> Commands.run(
                        ("CREATE EXTERNAL TABLE t (time_stamp TIMESTAMP, cpu " + type
                                        + ", mem BIGINT, device_id STRING) ROW FORMAT SERDE 'org.apache.iotdb.hive.TsFileSerDe'"
                                        + " STORED AS INPUTFORMAT 'org.apache.iotdb.hive.TSFHiveInputFormat' OUTPUTFORMAT 'org.apache.iotdb.hive.TSFHiveOutputFormat' TBLPROPERTIES ('device_id'='root.plant.d1')")
                                .getBytes(UTF_8),
                        "import",
                        "hive",
                        "-")
                .ok();

        assertThat(load(imported.apply("INT"), input).err())
                .contains("the sensor 'cpu' of 'root.plant.d1' is double", "int32");
        load(imported.apply("DOUBLE"), input).ok();

        assertThat(DuckDb.select("*", folder.resolve("tables/p")))
                .containsExactly(
                        "1970-01-01T00:00:00.100Z|3.14159|7|root.plant.d1",
                        "1970-01-01T00:00:00.200Z|null|8|root.plant.d1");
    }

    @Test
    void versionThreeIsRead() {
        Programs.run(
                Programs.jdkTool("java"),
                "-cp",
                Peers.classPath("tsfile-1"),
                "src/test/peers/WriteVersion3.java",
                folder.resolve("old.tsfile"));
        assertThat(Commands.run("cat", folder.resolve("old.tsfile")).ok().lines())
                .containsExactlyInAnyOrder(
                        "{\"time_stamp\":100,\"device_id\":\"root.old.plain\",\"cpu\":0.5}",
                        "{\"time_stamp\":200,\"device_id\":\"root.old.deep.er.aligned\",\"cpu\":1.5}");
    }

    @Test
    void aLargeFileIsSplitWithoutLosingOrRepeatingAPoint() throws Exception {
        try (TsFileWriter file = new TsFileWriter(folder.resolve("large.tsfile").toFile())) {
            file.registerTimeseries("root.a.b", new MeasurementSchema("even", TSDataType.INT64));
            file.registerTimeseries("root.a.b", new MeasurementSchema("third", TSDataType.TEXT));
            for (long time = 0; time < 150_000; time++) {
                TSRecord record = new TSRecord("root.a.b", time);
                record = time % 2 == 0 ? record.addPoint("even", time) : record;
                file.writeRecord(time % 3 == 0 ? record.addPoint("third", "t" + time) : record);
                if (time % 25_001 == 25_000) {
                    file.flush();
                }
            }
        }
        load(
                        "parser: {type: json}\ncolumns: [{name: time_stamp, type: int64}, {name: even, type: int64}, third]",
                        folder.resolve("large.tsfile"))
                .ok();
        assertThat(DuckDb.select(
                        "count(*), count(DISTINCT time_stamp), count_if(even = time_stamp), count_if(third = 't' || time_stamp)",
                        folder.resolve("tables/p")))
                .containsExactly("100000|100000|75000|50000");
    }

    @Test
    void whatCannotBeReadOrWrittenIsNamed() throws Exception {
        byte[] whole = Files.readAllBytes(TsFiles.writeTree(folder.resolve("a.tsfile")));
        assertThat(Commands.run(
                                "cat",
                                Files.write(folder.resolve("open.tsfile"), Arrays.copyOf(whole, whole.length - 9)))
                        .err())
                .contains("no index");
        whole[6] = 2;
        assertThat(Commands.run("cat", Files.write(folder.resolve("old.tsfile"), whole))
                        .err())
                .contains("version 3 or 4");
        assertThatThrownBy(() ->
                        Parsed.compile(POINTS + "sinks: {s: {type: files, path: t, format: tsfile, time-column: v}}"))
                .hasMessageContaining("the time-column is double");
        assertThatThrownBy(() -> Parsed.compile(POINTS
                        + "sinks: {s: {type: files, path: t, format: tsfile, time-column: t, device-columns: [x]}}"))
                .hasMessageContaining("cannot name 'x'");
    }

    @Test
    void oneDevicesSensorsDoNotDisturbAnothers() throws Exception {
        try (TsFileWriter file = new TsFileWriter(folder.resolve("a.tsfile").toFile())) {
            for (String sensor : List.of("Temp", "temp", "device_id")) {
                String device = "root.a.d" + sensor.codePointAt(0);
                file.registerTimeseries(device, new MeasurementSchema(sensor, TSDataType.INT32));
                file.writeRecord(new TSRecord(device, 1).addPoint(sensor, sensor.length()));
            }
        }
        load("parser: {type: json}\ncolumns: [device_id, {name: temp, type: int32}]", folder.resolve("a.tsfile"))
                .ok();
        assertThat(DuckDb.select("*", folder.resolve("tables/p")))
                .containsExactlyInAnyOrder("root.a.d84|4", "root.a.d116|4", "9|null");
    }
}
