package io.logmill.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Follows a page of docs/guides from its first code block to its last, in a folder that has only the jar. Each step takes the
 * next block, and names some of its text so that the test reads like the page. A text or json block after an sh block is all
 * that those commands print.
 */
final class Guide {
    static final Path PAGES = Path.of("docs/guides");

    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(\\w*)\n(.*?)^ *```$");

    private final Deque<Block> blocks = new ArrayDeque<>();
    private final Map<String, String> replacements = new LinkedHashMap<>();
    private final Map<String, String> environment = new HashMap<>();
    private final List<Shell> services = new ArrayList<>();
    private final Path folder;
    private final String javaOptions;

    private record Block(String language, String text) {}

    interface Steps {
        void follow(Guide guide) throws Exception;
    }

    private Guide(String page, Path home) throws IOException {
        BLOCK.matcher(Files.readString(PAGES.resolve(page)))
                .results()
                .forEach(block -> blocks.add(new Block(block.group(1), block.group(2))));
        this.folder = Files.createDirectory(home.resolve("guide"));
        Files.createSymbolicLink(
                folder.resolve("logmill.jar"), Path.of("target/logmill.jar").toAbsolutePath());
        this.javaOptions = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.io.tmpdir=" + home;
        int port = Ports.free();
        replace("localhost:8080", "localhost:" + port);
        export(Map.of("SERVER_PORT", Integer.toString(port)));
    }

    /** Fails if the steps leave out any block of the page. */
    static void follow(String page, Path home, Steps steps) throws Exception {
        Guide guide = new Guide(page, home);
        try {
            steps.follow(guide);
            assertThat(guide.blocks)
                    .as("the blocks of %s that the test did not reach", page)
                    .isEmpty();
        } finally {
            guide.services.forEach(Shell::close);
        }
    }

    /** Replaces a host, a port or a path in all further blocks. */
    void replace(String written, String actual) {
        replacements.put(written, actual);
    }

    void export(Map<String, String> variables) {
        environment.putAll(variables);
    }

    Path folder() {
        return folder;
    }

    /** Writes a block whose first line is a comment with the file's name. */
    void save(String file) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        Files.writeString(folder.resolve(file), read("# " + file + "\n"));
    }

    /** A block that is meant for another program. Commands cannot be passed over in this way. */
    String read(String text) {
        Block block = next(text);
        assertThat(block.language()).as(block.text()).isIn("yaml", "properties", "conf", "python", "sql");
        return localize(block.text());
    }

    /** Runs commands, and returns what they printed. */
    String run(String text) throws IOException {
        String commands = commands(text);
        return runAndCompare(commands, shownOutput());
    }

    /** Repeats commands until they print what is shown, where the page tells its reader to wait or to try again. */
    void runUntilAsShown(String text) {
        String commands = commands(text);
        Optional<String> shown = shownOutput();
        assertThat(shown).as("the output of %s", commands).isPresent();
        await().atMost(Duration.ofMinutes(1)).pollInSameThread().untilAsserted(() -> runAndCompare(commands, shown));
    }

    /** Leaves the service running until the end of the page. */
    void startService() throws IOException {
        Shell service = start(commands("java -jar logmill.jar"));
        services.add(service);
        service.awaitOutput("Started Main");
    }

    private String runAndCompare(String commands, Optional<String> shown) throws IOException {
        String printed = start(commands).finish();
        shown.ifPresent(output -> assertThat(printed).as(commands).isEqualTo(output));
        return printed;
    }

    private Shell start(String commands) throws IOException {
        return new Shell(folder, javaOptions, environment, "set -e\n" + commands);
    }

    private String commands(String text) {
        Block block = next(text);
        assertThat(block.language()).as(block.text()).isEqualTo("sh");
        return localize(block.text());
    }

    private Optional<String> shownOutput() {
        return !blocks.isEmpty() && blocks.peek().language().matches("text|json")
                ? Optional.of(localize(blocks.remove().text()))
                : Optional.empty();
    }

    private Block next(String text) {
        assertThat(blocks).as("a further block, with %s", text).isNotEmpty();
        assertThat(blocks.peek().text()).as("the next block").contains(text);
        return blocks.remove();
    }

    private String localize(String text) {
        String local = text;
        for (Map.Entry<String, String> replacement : replacements.entrySet()) {
            local = local.replace(replacement.getKey(), replacement.getValue());
        }
        return local;
    }
}
