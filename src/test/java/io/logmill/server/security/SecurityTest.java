package io.logmill.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.logmill.testing.Certificate;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Ports;
import io.logmill.testing.Service;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class SecurityTest {
    private static final String[] INGEST = {"Authorization", "Bearer ingest-secret"};
    private static final String[] ADMIN = {"Authorization", "bearer admin-secret"};
    private static final String[] TOKENS = {
        "--logmill.auth.ingest-tokens=old,ingest-secret\n", "--logmill.auth.admin-tokens=admin-secret"
    };
    private static final String PIPELINE = """
            parser: {pattern: '(?<n>.*)', dot-all: true}
            framing: whole
            columns: [{name: n, type: int32}, {name: token, from: meta.header.authorization}]
            """;

    @TempDir
    Path home;

    private Service start(String[] settings, String... more) {
        Service.writePipeline(home, "web", PIPELINE);
        return Service.start(
                home, Stream.concat(Stream.of(settings), Stream.of(more)).toArray(String[]::new));
    }

    /** Java's client will not send another Host, or a malformed header. */
    private static String sendRaw(Service service, String headers) throws IOException {
        try (Socket socket = new Socket("127.0.0.1", service.port())) {
            socket.getOutputStream()
                    .write(("GET /api/v1/pipelines HTTP/1.1\r\nConnection: close\r\n" + headers + "\r\n\r\n")
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void anIngestTokenOnlyPostsRecordsAndTokensAppearNowhere(CapturedOutput log) throws IOException {
        try (Service service = start(TOKENS)) {
            service.ingest("web", "1", INGEST);
            service.ingest("web", "2", ADMIN);
            assertThat(service.post("web/records", "3").expect(401).headers().firstValue("WWW-Authenticate"))
                    .contains("Bearer");
            for (String wrong : List.of("Bearer ingest-secre", "Bearer ", "Basic ingest-secret")) {
                assertThat(service.post("web/records", "3", "Authorization", wrong)
                                .expect(401)
                                .detail())
                        .doesNotContain("secre");
            }
            for (String route : List.of("web/flush", "web/preview", "web/dead-letters/replay")) {
                assertThat(service.post(route, "", INGEST).expect(403).detail()).contains("admin token");
                service.post(route, "", ADMIN).expect(200);
            }
            for (String path : List.of(
                    "/api/v1/pipelines",
                    "/api/v1/pipelines/web",
                    "/api/v1/pipelines/web/dead-letters",
                    "/actuator/prometheus")) {
                service.get(path).expect(401);
                service.get(path, INGEST).expect(403);
                assertThat(service.get(path, ADMIN).expect(200).body()).doesNotContain("-secret");
            }
            service.get("/actuator/env", ADMIN).expect(404);
            service.get("/actuator/health/readiness").expect(200);
            assertThat(service.get("/actuator/health").expect(200).body()).doesNotContain("web");
            assertThat(service.get("/actuator/health", ADMIN).body()).contains("web");
            assertThat(sendRaw(service, "Host: localhost\r\nAuthorization : Bearer admin-secret"))
                    .startsWith("HTTP/1.1 400")
                    .doesNotContain("-secret");
            assertThat(DuckDb.select("*", service.table("web"))).containsExactly("1|null", "2|null");
        }
        assertThat(log.getAll()).doesNotContain("-secret");
    }

    @Test
    void withoutTokensAnotherSitesPageCanNeitherPostNorRead() throws IOException {
        try (Service service = start(new String[0])) {
            for (String origin : List.of("https://other.example", "null", "http://127.0.0.1:1")) {
                assertThat(service.post("web/records", "1", "Origin", origin)
                                .expect(403)
                                .detail())
                        .contains("another site");
                service.get("/api/v1/pipelines/web/dead-letters", "Origin", origin)
                        .expect(403);
            }
            service.get("/api/v1/pipelines", "Sec-Fetch-Site", "cross-site").expect(403);
            assertThat(sendRaw(service, "Host: localhost.other.example")).startsWith("HTTP/1.1 403");
            assertThat(sendRaw(service, "Host: [::1]:8080")).startsWith("HTTP/1.1 200");
            service.ingest("web", "2", "Origin", "http://127.0.0.1:" + service.port());
            service.flush("web");
            assertThat(DuckDb.select("n", service.table("web"))).containsExactly("2");
        }
    }

    @Test
    void anOpenAddressNeedsTokensOrPlainPermission() throws IOException {
        for (String[] open : List.of(
                new String[] {"--server.address=0.0.0.0", "--logmill.auth.admin-tokens= "},
                new String[] {"--management.server.port=0", "--management.server.address=0.0.0.0"})) {
            assertThatThrownBy(() -> start(open)).rootCause().hasMessageContaining("logmill.auth.allow-anonymous=true");
        }
        try (Service service = start(new String[] {"--logmill.auth.allow-anonymous=true"})) {
            assertThat(sendRaw(service, "Host: logs.example")).startsWith("HTTP/1.1 200");
            service.post("web/records", "1", "Origin", "https://other.example").expect(403);
        }
    }

    @Test
    void theApiUsesTlsAndTheManagementPortServesOnlyProbesAndMetrics() throws Exception {
        Certificate certificate = Certificate.create(home.resolve("tls"));
        int port = Ports.free();
        String management = "http://127.0.0.1:" + port;
        try (Service service = start(
                TOKENS,
                "--server.ssl.bundle=api",
                "--spring.ssl.bundle.pem.api.keystore.certificate="
                        + certificate.certificate().toUri(),
                "--spring.ssl.bundle.pem.api.keystore.private-key="
                        + certificate.key().toUri(),
                "--management.server.port=" + port,
                "--management.server.ssl.enabled=false")) {
            service.post("web/records", "1", INGEST).expect(400);
            service.useTls(certificate);
            service.ingest("web", "1", INGEST);
            service.get("/actuator/prometheus").expect(401);
            assertThat(service.get(management + "/actuator/prometheus")
                            .expect(200)
                            .body())
                    .contains("logmill_records_total");
            service.get(management + "/actuator/health/liveness").expect(200);
            service.get(management + "/api/v1/pipelines").expect(401);
            assertThatThrownBy(() -> new Socket("127.0.0.2", port).close()).isInstanceOf(IOException.class);
        }
    }

    @Test
    void textFromALogCannotForgeOurLogOrAReply(CapturedOutput log) {
        try (Service service = start(new String[0])) {
            Service.Reply reply =
                    service.post("web/records", "x\nERROR forged \033[2J\"}<b>").expect(200);
            assertThat(reply.headers().firstValue("X-Content-Type-Options")).contains("nosniff");
            assertThat(reply.json().at("/errors/0/message").stringValue())
                    .contains("x\\nERROR forged \\u001b[2J\"}<b>");
        }
        assertThat(log.getAll()).contains("x\\nERROR forged").doesNotContain("\nERROR forged", "\033[2J");
    }
}
