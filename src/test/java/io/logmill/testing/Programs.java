package io.logmill.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.row.Excerpt;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Runs other programs. */
public final class Programs {
    private Programs() {}

    public record Result(int status, String output) {}

    public static Result attempt(Map<String, String> environment, Object... command) {
        return Unchecked.get(() -> {
            ProcessBuilder builder =
                    new ProcessBuilder(Stream.of(command).map(Object::toString).toList()).redirectErrorStream(true);
            builder.environment().putAll(environment);
            Process process = builder.start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Result(process.waitFor(), output);
        });
    }

    /** The output of a program that must succeed. */
    public static String run(Map<String, String> environment, Object... command) {
        Result result = attempt(environment, command);
        assertThat(result.status())
                .as(
                        "%s%n%s",
                        Stream.of(command)
                                .map(word -> Excerpt.of(word.toString(), 120))
                                .toList(),
                        result.output())
                .isZero();
        return result.output();
    }

    public static String run(Object... command) {
        return run(Map.of(), command);
    }

    public static Path jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name);
    }
}
