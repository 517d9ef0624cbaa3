package io.logmill.source.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.DuckDb;
import io.logmill.testing.Service;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HttpApiTest {
    private static final String PAIRS =
            "parser: {pattern: '(?<word>\\S+) (?<code>\\S+)'}\ncolumns: [word, {name: code, type: int32}]\n";

    private Service service;

    @BeforeAll
    void start(@TempDir Path home) {
        for (String name : List.of("counted", "bodies", "refusing", "previewed", "noisy")) {
            Service.writePipeline(home, name, PAIRS);
        }
        Service.writePipeline(home, "strict", PAIRS + "on-reject: stop");
        Service.writePipeline(home, "meta", """
                parser: {pattern: '(?<line>.*)'}
                columns: [line, {name: o, from: meta.offset}, {name: host, from: meta.header.X-Host}]
                """);
        service = Service.start(home, "--logmill.limits.request-size=2MB", "--logmill.limits.record-size=1KB");
    }

    @AfterAll
    void stop() {
        service.close();
    }

    static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(compressed)) {
            out.write(plain);
        }
        return compressed.toByteArray();
    }

    private List<String> stored(String pipeline, String columns) {
        service.flush(pipeline);
        return DuckDb.select(columns, service.table(pipeline));
    }

    @Test
    void aPartlyBadBatchIsStoredCountedAndExplained() {
        String huge = "x".repeat(600_000);
        assertThat(service.post("counted/records", "a 1\n\nb x\nnonsense\n" + huge + "\nc 3\n")
                        .expect(200)
                        .body())
                .isEqualTo("""
                {"records":6,"matched":2,"unmatched":1,"rejected":2,"skipped":1,"rows":2,"errors":[\
                {"line":3,"reason":"bad_column_value","column":"code","message":"column code: 'x' is not a whole number"},\
                {"line":4,"reason":"unmatched_row","message":"the pattern stopped at character 9 after the group word: it expected ' ' and found the end of the record"},\
                {"line":5,"reason":"record_too_large","message":"the record has 600000 bytes, and logmill.limits.record-size allows 1024"}]}""");
        assertThat(stored("counted", "*")).containsExactly("a|1", "c|3");
        assertThat(DuckDb.deadLetters("raw", service.table("counted"))).containsExactly("b x", "nonsense", huge);

        String pipeline = "pipeline=counted";
        assertThat(service.metric("logmill_records_total", pipeline, "source=http"))
                .isEqualTo(6);
        assertThat(service.metric("logmill_records_total", pipeline, "outcome=rejected"))
                .isEqualTo(2);
        assertThat(service.metric("logmill_pattern_matches_total", pipeline, "pattern=0"))
                .isEqualTo(3);
        assertThat(service.metric("logmill_bad_values_total", pipeline, "column=code"))
                .isEqualTo(1);
        assertThat(service.metric("logmill_rows_written_total", pipeline, "sink=files"))
                .isEqualTo(2);
        assertThat(service.metric("logmill_dead_letters_total", pipeline, "reason=unmatched_row"))
                .isEqualTo(1);
        assertThat(service.metric("logmill_commit_seconds_count", pipeline)).isEqualTo(1);
        assertThat(service.metric("logmill_sink_lag", pipeline)).isZero();
        assertThat(service.metric("logmill_sink_retries_total", pipeline)).isZero();
        await().until(() -> service.metric("logmill_spool_size_bytes", pipeline) == 0);
        assertThat(service.status("counted").at("/counts/records").intValue()).isEqualTo(6);
        assertThat(service.get("/api/v1/pipelines").json().findValuesAsString("state"))
                .hasSize(7)
                .containsOnly("running");
    }

    @Test
    void everyKindOfBodyIsRead() throws IOException {
        service.ingest(
                "bodies", "a+b%20=&c 1", "Content-Type", "application/x-www-form-urlencoded", "Accept", "text/html");
        service.ingest("bodies", "[\"json 2\", \"json 3\"]", "Content-Type", "application/json");
        service.post("bodies/records", "é 4".getBytes(ISO_8859_1), "Content-Type", "text/plain; charset=iso-8859-1")
                .expect(200);
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        members.write(gzip("zip 5\n".getBytes(UTF_8)));
        members.write(gzip("zip 6\n".getBytes(UTF_8)));
        service.post("bodies/records", members.toByteArray(), "Content-Encoding", "GZIP")
                .expect(200);
        assertThat(service.ingest("bodies", "").get("records").intValue()).isZero();
        assertThat(stored("bodies", "*")).containsExactly("a+b%20=&c|1", "json|2", "json|3", "é|4", "zip|5", "zip|6");
    }

    @Test
    void aRefusedRequestIsAProblemAndStoresNothing() throws IOException {
        String route = "refusing/records";
        byte[] large = "a 1\n".repeat(600_000).getBytes(UTF_8);
        byte[] zipped = gzip("a 1\n".repeat(100).getBytes(UTF_8));
        byte[] corrupt = zipped.clone();
        corrupt[corrupt.length - 6] ^= 1;
        byte[] secondMemberCut = ByteBuffer.allocate(zipped.length + 5)
                .put(zipped)
                .put(zipped, 0, 5)
                .array();
        assertThat(service.post(route, large).expect(413).detail()).contains("logmill.limits.request-size");
        assertThat(service.post(route, gzip(large), "Content-Encoding", "gzip")
                        .expect(413)
                        .detail())
                .contains("decompressed");
        for (byte[] body :
                List.of(Arrays.copyOf(zipped, zipped.length - 3), corrupt, secondMemberCut, "a 1".getBytes(UTF_8))) {
            assertThat(service.post(route, body, "Content-Encoding", "gzip")
                            .expect(400)
                            .detail())
                    .contains("gzip");
        }
        for (String json : List.of("[\"a 1\", ", "[\"a 1\", 2]", "a 1")) {
            assertThat(service.post(route, json, "Content-Type", "application/json")
                            .expect(400)
                            .detail())
                    .contains("JSON", "line 1");
        }
        assertThat(service.post(route, "a 1", "Content-Encoding", "br")
                        .expect(415)
                        .detail())
                .contains("'br'");
        assertThat(service.post(route, "a 1", "Content-Type", "text/plain; charset=none")
                        .expect(415)
                        .detail())
                .contains("charset");
        assertThat(service.post("nowhere/records", "a 1").expect(404).detail()).contains("'nowhere'", "refusing");
        assertThat(service.get("/api/v1/pipelines/" + route).expect(405).detail())
                .contains("GET");
        assertThat(stored("refusing", "*")).isEmpty();
        assertThat(service.metric("logmill_records_total", "pipeline=refusing")).isZero();
    }

    @Test
    void stopRefusesTheWholeBatch() {
        Service.Reply reply = service.post("strict/records", "a 1\nb x").expect(422);
        assertThat(reply.detail()).contains("line 2", "'x'");
        assertThat(reply.json().at("/errors/0/column").stringValue()).isEqualTo("code");
        service.ingest("strict", "c 3\nonly-warned");
        assertThat(stored("strict", "*")).containsExactly("c|3");
        assertThat(DuckDb.deadLetters("raw", service.table("strict"))).containsExactly("only-warned");
    }

    @Test
    void aPreviewShowsRowsAndStoresNothing() {
        JsonNode preview =
                service.post("previewed/preview", "a 1\nb x").expect(200).json();
        assertThat(preview.get("data")).hasToString("[{\"word\":\"a\",\"code\":1}]");
        assertThat(preview.get("rejected").intValue()).isEqualTo(1);
        assertThat(preview.has("truncated")).isFalse();
        assertThat(stored("previewed", "*")).isEmpty();
        assertThat(DuckDb.deadLetters("raw", service.table("previewed"))).isEmpty();
    }

    @Test
    void theReplyFitsFluentBitsBuffer() {
        Service.Reply reply = service.post("noisy/records", ("a " + "😀\1".repeat(150) + "\n").repeat(500))
                .expect(200);
        assertThat(reply.json().get("errors")).isNotEmpty();
        assertThat((reply.body() + reply.headers().map()).getBytes(UTF_8)).hasSizeLessThan(4_096);
    }

    @Test
    void offsetsAndHeadersReachTheRowsAndOtherHeadersAreNotKept() throws IOException {
        service.ingest("meta", "a", "x-host", "web1", "X-Secret", "hunter2");
        service.ingest("meta", "b");
        assertThat(Files.readString(
                        DuckDb.files(service.spool("meta"), ".segment").get(0), ISO_8859_1))
                .contains("web1")
                .doesNotContain("hunter2");
        assertThat(stored("meta", "*")).containsExactly("a|0|web1", "b|1|null");
    }
}
