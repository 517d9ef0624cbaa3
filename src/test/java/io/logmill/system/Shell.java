package io.logmill.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.Programs;
import io.logmill.testing.Unchecked;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A command as a user types it into a terminal. Closing it ends the command and whatever it started. */
final class Shell implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final String command;
    private final Path output;
    private final Process process;

    Shell(Path folder, String javaOptions, String command) throws IOException {
        this(folder, javaOptions, Map.of(), command);
    }

    Shell(Path folder, String javaOptions, Map<String, String> environment, String command) throws IOException {
        this.command = command;
        this.output = Files.createTempFile(folder.getParent(), "output-", ".log");
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().putAll(environment);
        builder.environment().put("JAVA_TOOL_OPTIONS", javaOptions);
        builder.environment().put("no_proxy", "localhost," + System.getenv().getOrDefault("no_proxy", ""));
        builder.environment()
                .put("PATH", Programs.jdkTool("java").getParent() + File.pathSeparator + System.getenv("PATH"));
        this.process = builder.start();
    }

    /** Waits for the command to succeed, and returns what it printed. */
    String finish() {
        try (Shell running = this) {
            await().atMost(PATIENCE).until(() -> !process.isAlive());
            assertThat(process.exitValue()).as(running::toString).isZero();
            return printed();
        }
    }

    /** Waits until a command that goes on running has printed the text. */
    void awaitOutput(String text) {
        await().atMost(PATIENCE).until(() -> !process.isAlive() || printed().contains(text));
        assertThat(printed()).as(command).contains(text);
    }

    private String printed() {
        return Unchecked.get(() -> new String(Files.readAllBytes(output), UTF_8))
                .replaceAll("Picked up JAVA_TOOL_OPTIONS.*\n", "");
    }

    @Override
    public void close() {
        List<ProcessHandle> all = Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        // An orphan that nobody reaps counts as alive, but has no command any more.
        await().atMost(PATIENCE)
                .until(() -> all.stream()
                        .noneMatch(one -> one.isAlive() && one.info().command().isPresent()));
    }

    @Override
    public String toString() {
        return command + "\n" + printed();
    }
}
