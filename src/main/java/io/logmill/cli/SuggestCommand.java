package io.logmill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.suggest.Suggestion;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(name = "suggest", description = "Prints a pipeline that fits a sample of a log.")
final class SuggestCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "UTF-8 text, or - for standard input.")
    Path file = Path.of("");

    private final InputStream in;
    private final OutputStream out;

    SuggestCommand(InputStream in, OutputStream out) {
        this.in = in;
        this.out = out;
    }

    @Override
    public Integer call() throws IOException {
        try (InputStream sample = Terminal.open(file, in)) {
            out.write(Suggestion.forSample(sample).getBytes(UTF_8));
        }
        return ExitCode.OK;
    }
}
