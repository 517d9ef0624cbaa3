package io.logmill.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.PackagedService;
import io.logmill.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Runs the jar as a pod's spec says, with its mounts below a folder and its addresses moved to loopback. */
final class LocalPod {
    private final Kubernetes kubernetes;
    private final String namespace;
    private final JsonNode spec;

    private final Map<String, String> replacements = new LinkedHashMap<>();
    private final int managementPort = Ports.free();

    final PackagedService service;

    /** {@code servers} maps the addresses in the chart's values to those of the test servers. */
    LocalPod(Kubernetes kubernetes, String namespace, JsonNode spec, Path root, Map<String, String> servers)
            throws IOException {
        this.kubernetes = kubernetes;
        this.namespace = namespace;
        this.spec = spec;

        this.service = new PackagedService(root);
        replacements.putAll(servers);
        replacements.putAll(Map.of(
                "=0.0.0.0", "=127.0.0.1", "/etc/logmill", root + "/etc/logmill", "=/data", "=" + root + "/data"));
        replacements.put("port=" + portNamed("api"), "port=" + service.port());
        replacements.put("port=" + portNamed("management"), "port=" + managementPort);
        mountVolumes();

        List<String> command = service.builder().command();
        command.remove(command.size() - 1);
        container().get("args").forEach(argument -> command.add(localize(argument.stringValue())));
        for (JsonNode variable : container().path("env")) {
            JsonNode reference = variable.at("/valueFrom/secretKeyRef");
            service.builder()
                    .environment()
                    .put(
                            variable.get("name").stringValue(),
                            reference.isMissingNode()
                                    ? localize(variable.get("value").stringValue())
                                    : secret(
                                            reference.get("name").stringValue(),
                                            reference.get("key").stringValue()));
        }
    }

    /** Starts the process, and waits until each of the pod's probes succeeds. */
    void start() {
        service.start(probe("startupProbe"));
        service.get(probe("livenessProbe")).expect(200);
        await().until(() -> service.get(probe("readinessProbe")).status() == 200);
    }

    String managementUrl(String path) {
        return "http://127.0.0.1:" + managementPort + path;
    }

    private String probe(String name) {
        assertThat(container().at("/" + name + "/httpGet/port").stringValue()).isEqualTo("management");
        return managementUrl(container().at("/" + name + "/httpGet/path").stringValue());
    }

    String secret(String name, String key) {
        return new String(
                kubernetes.get(namespace, "secret/" + name).get("data").get(key).binaryValue(), UTF_8);
    }

    /** Writes the ConfigMaps and Secrets as they are now, which the kubelet also does for a running pod. */
    void mountVolumes() throws IOException {
        for (JsonNode volume : spec.get("volumes")) {
            if (volume.has("emptyDir")) {
                continue;
            }
            Path folder = Files.createDirectories(Path.of(localize(
                    named(container().get("volumeMounts"), volume.get("name").stringValue())
                            .get("mountPath")
                            .stringValue())));
            boolean secret = volume.has("secret");
            String source = secret
                    ? "secret/" + volume.at("/secret/secretName").stringValue()
                    : "configmap/" + volume.at("/configMap/name").stringValue();
            for (Map.Entry<String, JsonNode> file :
                    kubernetes.get(namespace, source).path("data").properties()) {
                Files.write(
                        folder.resolve(file.getKey()),
                        secret
                                ? file.getValue().binaryValue()
                                : localize(file.getValue().stringValue()).getBytes(UTF_8));
            }
        }
    }

    private JsonNode container() {
        return spec.at("/containers/0");
    }

    private int portNamed(String name) {
        return named(container().get("ports"), name).get("containerPort").intValue();
    }

    private static JsonNode named(JsonNode list, String name) {
        return list.valueStream()
                .filter(item -> item.get("name").stringValue().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private String localize(String text) {
        String local = text;
        for (Map.Entry<String, String> replacement : replacements.entrySet()) {
            local = local.replace(replacement.getKey(), replacement.getValue());
        }
        return local;
    }
}
