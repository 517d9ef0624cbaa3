package io.logmill.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.testing.Docs;
import io.logmill.testing.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Runs every command of the README, as it is written there, in a copy of the checkout. */
class ReadmeIT {
    private static final String README = "README.md";
    private static final Set<String> NOT_IN_A_CLONE = Set.of(".git", "target", "data", "pipelines", "logmill.jar");

    private final List<String> notRun = new ArrayList<>(Docs.commands(README));

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path home;

    private Path checkout;
    private String quickJvm;

    @Test
    void everyCommandWorks() throws IOException {
        // Otherwise the README's requests would go to whatever has its port.
        new ServerSocket(8080, 1, InetAddress.getLoopbackAddress()).close();
        copyCheckout();
        quickJvm = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.io.tmpdir=" + home;

        quickStart();
        try (Shell trial = start("./mvnw spring-boot:test-run")) {
            trial.awaitOutput("100 sample lines went from Kafka to Kudu");
        }
        ciRunsTheTests();

        assertThat(notRun)
                .as("the README's commands that this test does not run")
                .isEmpty();
    }

    private void quickStart() throws IOException {
        try (Shell service = start("./mvnw spring-boot:run")) {
            service.awaitOutput("Started Main");
            start("curl .*GET /a .*").finish();
            start("curl .*/flush.*").finish();
        }
        start("./mvnw .*package.*").finish();
        start("cp .*").finish();
        assertThat(start("java .* cat .*").finish()).isEqualTo(Docs.example(README, "{\"client\""));
        assertThat(start("java .* --version").finish()).matches("Logmill \\d+\\.\\d+\\.\\d+\\S*\n");
    }

    /** To run that command here would run every test twice. CI runs it, with more tests and quieter output. */
    private void ciRunsTheTests() throws IOException {
        assertThat(Files.readString(Path.of(".ci/run"))
                        .replaceAll(" (--batch-mode|--no-transfer-progress|-Psystem|\"\\$@\")", "")
                        .lines())
                .contains(take("./mvnw verify"));
    }

    private Shell start(String pattern) throws IOException {
        return new Shell(checkout, quickJvm, take(pattern));
    }

    /** The one command that matches, which from now on counts as run. */
    private String take(String pattern) {
        List<String> found = notRun.stream()
                .filter(command -> command.matches("(?s)" + pattern))
                .distinct()
                .toList();
        assertThat(found).as("the README's commands like %s", pattern).hasSize(1);
        notRun.removeAll(found);
        return found.get(0);
    }

    private void copyCheckout() throws IOException {
        checkout = Files.createDirectory(home.resolve("logmill"));
        try (Stream<Path> entries = Files.list(Path.of(""))) {
            entries.filter(entry -> !NOT_IN_A_CLONE.contains(entry.toString()))
                    .forEach(entry -> Programs.run("cp", "-R", entry, checkout));
        }
    }
}
