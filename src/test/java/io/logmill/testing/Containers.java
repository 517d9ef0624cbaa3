package io.logmill.testing;

import static org.awaitility.Awaitility.await;

import com.github.dockerjava.api.model.PortBinding;
import java.time.Duration;
import org.apache.kudu.client.KuduClient;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.kafka.KafkaContainer;

/** Kudu and Kafka from their official images, for -Pcontainers and for platforms without kudu-binary. */
final class Containers {
    private static final String KUDU_IMAGE = "apache/kudu:1.18.0";
    private static final String KAFKA_IMAGE = "apache/kafka:4.1.0";

    private Containers() {}

    static boolean areInUse() {
        return "containers".equals(System.getProperty("test.servers"));
    }

    static String startKafka() {
        KafkaContainer kafka = new KafkaContainer(KAFKA_IMAGE)
                .withEnv("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false")
                .withEnv("KAFKA_LOG_CLEANER_BACKOFF_MS", "200")
                .withCreateContainerCmdModifier(
                        command -> command.getHostConfig().withPortBindings(PortBinding.parse("127.0.0.1::9092")));
        kafka.start();
        return kafka.getBootstrapServers();
    }

    /** Clients are sent to the address that a server advertises, so each has the same port inside and out. */
    static String startKudu() {
        Network network = Network.newNetwork();
        int master = Ports.free();
        startKuduServer(network, "master", master, "MASTER_ARGS", "--default_num_replicas=1");
        startKuduServer(network, "tserver", Ports.free(), "TSERVER_ARGS", "--tserver_master_addrs=master:" + master);
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> {
            try (KuduClient client = new KuduClient.KuduClientBuilder("127.0.0.1:" + master).build()) {
                return client.listTabletServers().getTabletServersCount() > 0;
            }
        });
        return "127.0.0.1:" + master;
    }

    private static void startKuduServer(Network network, String role, int port, String variable, String flag) {
        new GenericContainer<>(KUDU_IMAGE)
                .withCommand(role)
                .withNetwork(network)
                .withNetworkAliases(role)
                .withEnv("KUDU_MASTERS", role.equals("master") ? "" : "master")
                .withEnv(
                        variable,
                        "--fs_wal_dir=/var/lib/kudu/" + role + " --time_source=system_unsync --unlock_unsafe_flags "
                                + "--rpc_bind_addresses=0.0.0.0:" + port + " --rpc_advertised_addresses=127.0.0.1:"
                                + port + " " + flag)
                .withExposedPorts(port)
                .withCreateContainerCmdModifier(command ->
                        command.getHostConfig().withPortBindings(PortBinding.parse("127.0.0.1:" + port + ":" + port)))
                .start();
    }
}
