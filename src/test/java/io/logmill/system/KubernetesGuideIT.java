package io.logmill.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.testing.OtherEngine;
import io.logmill.testing.PackagedService;
import io.logmill.testing.PyIceberg;
import io.logmill.testing.TestRestCatalog;
import io.logmill.testing.TestS3;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Follows the guide from Kubernetes to Iceberg. Fluent Bit is not at hand, so its request is made as its settings word it. */
class KubernetesGuideIT {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path home;

    @Test
    void containerLogsReachIcebergAndPyIcebergReadsThem() throws Exception {
        try (Kubernetes kubernetes = new Kubernetes(Files.createDirectory(home.resolve("kubernetes")));
                JdbcCatalog tables = OtherEngine.catalogIn(home.resolve("catalog"), OtherEngine.onS3());
                TestRestCatalog rest = new TestRestCatalog(tables)) {
            kubernetes.start();
            Guide.follow("kubernetes-to-iceberg.md", home, guide -> {
                guide.export(kubernetes.environment());
                guide.export(TestS3.environment());
                guide.replace("http://s3.example.com", TestS3.endpoint());
                guide.replace("http://catalog:8181", rest.gate().uri());
                guide.replace(
                        "helm/logmill", Path.of("helm/logmill").toAbsolutePath().toString());
                guide.replace("python3", PyIceberg.python().toString());

                guide.save("shop-values.yaml");
                guide.run("helm install");
                String token = guide.run("ingest-tokens");
                runPodAndShip(kubernetes, guide.read("name: tail").replace("TOKEN", token));
                guide.save("read.py");
                guide.run("python3 read.py");
            });
            assertThat(OtherEngine.read(tables.loadTable(TableIdentifier.parse("logs.shop")), "pod", "level"))
                    .containsExactlyInAnyOrder("cart-0|INFO", "cart-0|ERROR", "cart-1|INFO");
        }
    }

    private void runPodAndShip(Kubernetes kubernetes, String settings) throws IOException {
        JsonNode output =
                JsonMapper.shared().valueToTree(new Yaml().load(settings)).at("/pipeline/outputs/0");
        String[] address = output.get("host").stringValue().split("\\.");
        assertThat(kubernetes.get(address[1], "service/" + address[0]).at("/spec/ports/0/port"))
                .isEqualTo(output.get("port"));

        JsonNode spec = kubernetes.get("logs", "statefulset/logmill").at("/spec/template/spec");
        LocalPod pod = new LocalPod(kubernetes, "logs", spec, home.resolve("pod"), Map.of());
        try (PackagedService service = pod.service) {
            service.builder().environment().put("AWS_EC2_METADATA_DISABLED", "true");
            pod.start();
            // The error is cut by the runtime, by another pod's line and by the end of a batch.
            ship(
                    service,
                    output,
                    event("cart-0", "2025-05-06T10:00:00Z stdout F 2025-05-06 INFO paid"),
                    event("cart-0", "2025-05-06T10:00:01Z stdout P 2025-05-06 ERROR the cart "),
                    event("cart-1", "2025-05-06T10:00:01Z stdout F 2025-05-06 INFO signed in"),
                    event("cart-0", "2025-05-06T10:00:01Z stdout F is empty"));
            ship(service, output, event("cart-0", "2025-05-06T10:00:01Z stdout F     at shop.Cart.pay"));
            // This spares the minute that a reader waits.
            service.post("shop/flush", "", "Authorization", "Bearer " + pod.secret("logmill-tokens", "admin-tokens"))
                    .expect(200);
        }
    }

    private static JsonNode event(String pod, String line) {
        Map<String, String> metadata = Map.of("pod_name", pod, "namespace_name", "shop", "container_name", "cart");
        return JsonMapper.shared().valueToTree(Map.of("date", 1746525602.0, "log", line, "kubernetes", metadata));
    }

    private static void ship(PackagedService service, JsonNode output, JsonNode... events) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(body)) {
            gzip.write(JsonMapper.shared().writeValueAsBytes(events));
        }
        String[] header = output.get("header").stringValue().split(" ", 2);
        service.send(
                        output.get("uri").stringValue(),
                        "POST",
                        HttpRequest.BodyPublishers.ofByteArray(body.toByteArray()),
                        header[0],
                        header[1],
                        "Content-Type",
                        "application/" + output.get("format").stringValue(),
                        "Content-Encoding",
                        output.get("compress").stringValue())
                .expect(200);
    }
}
