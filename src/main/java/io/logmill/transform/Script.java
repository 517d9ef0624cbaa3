package io.logmill.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.logmill.config.TransformDefinition;
import io.logmill.row.Excerpt;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a pipeline's program, once for each input, so that what it prints belongs to that input alone. */
public final class Script {
    public static final int MAX_OUTPUT_BYTES = 16 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(Script.class);
    private static final int LOGGED_BYTES = 8 * 1024;
    private static final ExecutorService PIPES = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("script-%d")
            .build());

    private final String pipeline;
    private final TransformDefinition definition;
    private final Path folder;
    private final List<String> command;

    /** No attempt gave a result. */
    public static final class FailedException extends Exception {
        private static final long serialVersionUID = 1;

        private final boolean hung;

        FailedException(String message, boolean hung) {
            super(message);
            this.hung = hung;
        }

        public boolean hung() {
            return hung;
        }
    }

    /** Throws {@link ConfigException} if there is no such program. */
    public Script(String pipeline, TransformDefinition definition) {
        this.pipeline = pipeline;
        this.definition = definition;
        this.folder = requireNonNull(
                Path.of(definition.location().file()).toAbsolutePath().getParent());
        this.command = new ArrayList<>(definition.command());
        String program = command.get(0);
        Stream<Path> places = program.contains("/")
                ? Stream.of(folder)
                : Stream.of(Objects.toString(System.getenv("PATH"), "").split(File.pathSeparator, -1))
                        .map(folder::resolve);
        command.set(
                0,
                places.map(place -> place.resolve(program))
                        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                        .findFirst()
                        .orElseThrow(() -> definition
                                .location()
                                .error("there is no executable " + Excerpt.quote(program)
                                        + (program.contains("/") ? " from " + folder : " on the PATH")
                                        + ". A script beside the pipeline file is ./NAME."))
                        .toString());
    }

    /** Returns what the program printed. */
    public byte[] run(byte[] input) throws FailedException, InterruptedIOException {
        for (int retry = 0; ; retry++) {
            try {
                return attempt(input);
            } catch (FailedException e) {
                LOG.warn(
                        "Pipeline {}: {} (attempt {} of {})",
                        pipeline,
                        e.getMessage(),
                        retry + 1,
                        definition.retries() + 1);
                if (retry == definition.retries()) {
                    throw e;
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("The script was interrupted");
            }
        }
    }

    private byte[] attempt(byte[] input) throws FailedException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        // These hold tokens and passwords.
        builder.environment().keySet().removeIf(name -> name.matches("(LOGMILL|SPRING|SERVER)_.*"));
        try {
            Process process = builder.start();
            try {
                return exchange(process, input);
            } finally {
                List<ProcessHandle> children = process.descendants().toList();
                // Through the handle, since the process's own method waits for a blocked write.
                process.toHandle().destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        } catch (TimeoutException e) {
            throw new FailedException(
                    "the script did not finish within its timeout of "
                            + definition.timeout().toMillis() + " ms",
                    true);
        } catch (IOException | ExecutionException e) {
            throw new FailedException("the script could not be run: " + e.getMessage(), false);
        }
    }

    private byte[] exchange(Process process, byte[] input)
            throws FailedException, InterruptedException, ExecutionException, TimeoutException {
        long deadline = System.nanoTime() + definition.timeout().toNanos();
        PIPES.execute(() -> feed(process, input));
        Future<String> lastError = PIPES.submit(() -> log(process.getErrorStream()));
        byte[] output = PIPES.submit(() -> process.getInputStream().readNBytes(MAX_OUTPUT_BYTES + 1))
                .get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        if (output.length > MAX_OUTPUT_BYTES) {
            throw new FailedException(
                    "the script printed more than " + (MAX_OUTPUT_BYTES >> 20) + " MB for one batch", false);
        } else if (!process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
            throw new TimeoutException();
        }
        String said = lastError.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        if (process.exitValue() != 0) {
            throw new FailedException(
                    "the script ended with status " + process.exitValue() + (said.isEmpty() ? "" : ": " + said), false);
        }
        return output;
    }

    private static void feed(Process process, byte[] input) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(input);
        } catch (IOException expected) {
            // A program may stop reading. Its exit status says whether it meant to.
        }
    }

    /** Logs the beginning of standard error, and returns the last line of that. */
    private String log(InputStream errors) throws IOException {
        String last = "";
        // Read in small steps, so that what a hanging program says is logged too.
        BufferedReader lines =
                new BufferedReader(new InputStreamReader(ByteStreams.limit(errors, LOGGED_BYTES), UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (!line.isBlank()) {
                last = Excerpt.of(line, 300);
                LOG.warn("Pipeline {}: the script says: {}", pipeline, last);
            }
        }
        errors.transferTo(OutputStream.nullOutputStream());
        return last;
    }
}
