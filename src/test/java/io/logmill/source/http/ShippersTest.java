package io.logmill.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Service;
import io.opentelemetry.exporter.otlp.http.logs.OtlpHttpLogRecordExporter;
import io.opentelemetry.sdk.logs.SdkLoggerProvider;
import io.opentelemetry.sdk.logs.export.BatchLogRecordProcessor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.zip.DeflaterInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ShippersTest {
    private static final String PAIRS = """
        parser: {pattern: '(?<word>\\S+) (?<n>\\d+)'}
        columns: [word, {name: n, type: int32}, {name: host, from: meta.header.host.name}]
        """;
    private Service service;

    @BeforeAll
    void start(@TempDir Path home) {
        for (String name : List.of("shapes", "mended", "otlp", "otlp-json", "encoded")) {
            Service.writePipeline(home, name, PAIRS);
        }
        Service.writePipeline(home, "objects", "parser: {type: json}\ncolumns: [message, {name: n, type: int32}]");
        service = Service.start(home);
    }

    @AfterAll
    void stop() {
        service.close();
    }

    private List<String> stored(String pipeline) {
        service.flush(pipeline);
        return DuckDb.select("*", service.table(pipeline));
    }

    @Test
    void everyShapeOfJsonThatShippersSendIsTaken() {
        for (String body : List.of(
                "[{\"date\":1.5,\"log\":\"array 1\\n\"},{\"message\":\"\\ufeffarray 2\",\"host\":{\"name\":\"web1\"}}]",
                "{\"message\":\"one 3\",\"log\":{\"offset\":0}}",
                "{\"log\":\"joined 4\"}{\"log\":\"joined 5\"}",
                "[{\"headers\":{\"host.name\":\"web2\"},\"body\":\"flume 6\"}]")) {
            service.ingest("shapes", body, "Content-Type", "application/json");
        }
        JsonNode reply = service.ingest(
                "shapes",
                "{\"message\":\"lines 7\"}\r\n{\"mess\n\"lines 8\"\n",
                "Content-Type",
                "application/x-ndjson");
        assertThat(reply.at("/errors/0/reason").stringValue()).isEqualTo("bad_envelope");
        assertThat(stored("shapes"))
                .containsExactly(
                        "array|1|null",
                        "array|2|web1",
                        "one|3|null",
                        "joined|4|null",
                        "joined|5|null",
                        "flume|6|web2",
                        "lines|7|null",
                        "lines|8|null");
    }

    @Test
    void anEnvelopeWithoutItsLineIsKeptAndReplayedOnceTheFieldIsNamed() {
        JsonNode reply = service.ingest(
                "mended", "{\"event\":{\"text\":\"a 1\"},\"host.name\":\"web1\"}", "Content-Type", "application/json");
        assertThat(reply.at("/errors/0/message").stringValue()).contains("envelope: {field: NAME}");
        service.flush("mended");
        service.edit("mended", PAIRS + "envelope: {field: event.text}");
        service.replay("mended");
        assertThat(stored("mended")).containsExactly("a|1|web1");
    }

    @Test
    void forAJsonParserEachObjectIsTheRecord() {
        service.ingest(
                "objects",
                "[{\"message\":\"a\",\n \"n\":1},{\"message\":\"b\",\"n\":2}]",
                "Content-Type",
                "application/json");
        assertThat(stored("objects")).containsExactly("a|1", "b|2");
    }

    @Test
    void theOpenTelemetryExporterDeliversItsRecordsWithTheirAttributes() {
        OtlpHttpLogRecordExporter exporter = OtlpHttpLogRecordExporter.builder()
                .setEndpoint("http://127.0.0.1:" + service.port() + "/api/v1/pipelines/otlp/v1/logs")
                .setCompression("gzip")
                .build();
        try (SdkLoggerProvider provider = SdkLoggerProvider.builder()
                .addResource(io.opentelemetry.sdk.resources.Resource.builder()
                        .put("host.name", "web1")
                        .build())
                .addLogRecordProcessor(BatchLogRecordProcessor.builder(exporter).build())
                .build()) {
            provider.get("shop").logRecordBuilder().setBody("é 1").emit();
            provider.get("shop")
                    .logRecordBuilder()
                    .setBody("b 2")
                    .setAttribute("host.name", "web2")
                    .emit();
            provider.get("shop").logRecordBuilder().setBody("unfit").emit();
            assertThat(provider.forceFlush().join(1, TimeUnit.MINUTES).isSuccess())
                    .isTrue();
        }
        assertThat(stored("otlp")).containsExactly("é|1|web1", "b|2|web2");
        assertThat(DuckDb.deadLetters("raw", service.table("otlp"))).containsExactly("unfit");
        service.post("otlp/v1/logs", new byte[] {10, 100, 1}, "Content-Type", "application/x-protobuf")
                .expect(400);
    }

    @Test
    void otlpAsJsonIsAnsweredInJson() {
        String body = """
            {"resourceLogs":[{"scopeLogs":[{"logRecords":[{"timeUnixNano":"1750000000000000000","body":{"stringValue":"a 1"}}]}],
              "resource":{"attributes":[{"key":"host.name","value":{"stringValue":"web1"}}]}}]}""";
        assertThat(service.post("otlp-json/v1/logs", body, "Content-Type", "application/json")
                        .expect(200)
                        .body())
                .isEqualTo("{}");
        service.post("otlp-json/v1/logs", body.substring(0, 150), "Content-Type", "application/json")
                .expect(400);
        assertThat(stored("otlp-json")).containsExactly("a|1|web1");
    }

    @Test
    void deflateAndZstdAreReadAndRefusedWhenCutShort() throws IOException {
        byte[] line = "a 1\n".repeat(500).getBytes(UTF_8);
        Map<String, byte[]> bodies = Map.of(
                "zstd",
                Zstd.compress(line),
                "deflate",
                new DeflaterInputStream(new ByteArrayInputStream(line)).readAllBytes());
        bodies.forEach((encoding, body) -> {
            service.post("encoded/records", body, "Content-Encoding", encoding).expect(200);
            assertThat(service.post(
                                    "encoded/records",
                                    Arrays.copyOf(body, body.length - 3),
                                    "Content-Encoding",
                                    encoding)
                            .expect(400)
                            .detail())
                    .contains(encoding);
        });
        assertThat(stored("encoded")).hasSize(1_000);
    }
}
