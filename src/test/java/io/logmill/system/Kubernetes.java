package io.logmill.system;

import static org.awaitility.Awaitility.await;

import io.logmill.testing.Certificate;
import io.logmill.testing.Ports;
import io.logmill.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real kube-apiserver and its etcd, on loopback. It runs no pods. */
final class Kubernetes implements AutoCloseable {
    private final Path folder;
    private final List<Process> servers = new ArrayList<>();
    private final Map<String, String> environment;

    Kubernetes(Path folder) {
        this.folder = folder;
        this.environment = Map.of("KUBECONFIG", folder.resolve("kubeconfig").toString(), "HOME", folder.toString());
    }

    void start() throws Exception {
        Certificate tls = Certificate.create(folder);
        String etcd = "http://127.0.0.1:" + Ports.free();
        String peers = "http://127.0.0.1:" + Ports.free();
        int port = Ports.free();
        launch(
                "etcd",
                "--data-dir=" + folder.resolve("etcd-data"),
                "--listen-client-urls=" + etcd,
                "--advertise-client-urls=" + etcd,
                "--listen-peer-urls=" + peers,
                "--initial-advertise-peer-urls=" + peers,
                "--initial-cluster=default=" + peers);
        launch(
                "kube-apiserver",
                "--etcd-servers=" + etcd,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--secure-port=" + port,
                "--endpoint-reconciler-type=none",
                "--disable-admission-plugins=ServiceAccount",
                "--service-cluster-ip-range=10.96.0.0/24",
                "--tls-cert-file=" + tls.certificate(),
                "--tls-private-key-file=" + tls.key(),
                "--service-account-key-file=" + tls.certificate(),
                "--service-account-signing-key-file=" + tls.key(),
                "--service-account-issuer=test",
                "--token-auth-file=" + Files.writeString(folder.resolve("tokens"), "token,admin,1,system:masters\n"));
        Files.writeString(folder.resolve("kubeconfig"), """
                ---
                {apiVersion: v1, kind: Config, current-context: test,
                 clusters: [{name: test, cluster: {server: 'https://127.0.0.1:%d', certificate-authority: '%s'}}],
                 users: [{name: admin, user: {token: token}}],
                 contexts: [{name: test, context: {cluster: test, user: admin}}]}
                """.formatted(port, tls.certificate()));
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> run("kubectl", "get", "--raw", "/readyz"));
        for (String kind : List.of("ServiceMonitor", "PrometheusRule")) {
            apply("""
                    apiVersion: apiextensions.k8s.io/v1
                    kind: CustomResourceDefinition
                    metadata: {name: %2$ss.monitoring.coreos.com}
                    spec:
                      group: monitoring.coreos.com
                      scope: Namespaced
                      names: {kind: %1$s, plural: %2$ss}
                      versions:
                        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
                    """.formatted(kind, kind.toLowerCase(Locale.ROOT)));
        }
    }

    private void launch(String... command) throws IOException {
        servers.add(new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(command[0] + ".log").toFile())
                .start());
    }

    /** The variables that point kubectl and helm at this server. */
    Map<String, String> environment() {
        return environment;
    }

    String run(Object... command) {
        return Programs.run(environment, command);
    }

    Programs.Result attempt(Object... command) {
        return Programs.attempt(environment, command);
    }

    void apply(String manifest) throws IOException {
        run("kubectl", "apply", "-f", Files.writeString(folder.resolve("manifest.yaml"), manifest));
    }

    JsonNode get(String namespace, String what) {
        return JsonMapper.shared().readTree(run("kubectl", "get", "-n", namespace, what, "-o", "json"));
    }

    @Override
    public void close() {
        servers.forEach(server -> server.destroyForcibly().onExit().join());
    }
}
