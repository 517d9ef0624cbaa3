package io.logmill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.config.PipelineDefinition;
import io.logmill.config.PipelineLoader;
import io.logmill.delivery.DeadLetterJson;
import io.logmill.delivery.Limits;
import io.logmill.delivery.MemoryBudget;
import io.logmill.delivery.Sink;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.Tally;
import io.logmill.row.DeadLetter;
import io.logmill.row.Message;
import io.logmill.row.Micros;
import io.logmill.row.Origin;
import io.logmill.row.Payload;
import io.logmill.row.SpillBuffer;
import io.logmill.runtime.PipelineCompiler;
import io.logmill.runtime.Sinks;
import io.logmill.sink.kudu.KuduConnection;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "parse",
        description = "Prints a file's rows as JSON, and its dead letters on standard error. Stores nothing.")
final class ParseCommand implements Callable<Integer> {
    private static final Path STANDARD_INPUT = Path.of("-");

    @Parameters(index = "0", paramLabel = "PIPELINE.yaml")
    Path pipelineFile = Path.of("");

    @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "Standard input if absent.")
    Path file = STANDARD_INPUT;

    @Option(names = "--now", paramLabel = "INSTANT", description = "The receive time, such as 2025-05-06T10:00:00Z.")
    Instant now = Instant.now();

    private final InputStream in;
    private final OutputStream out;
    private final OutputStream err;

    ParseCommand(InputStream in, OutputStream out, OutputStream err) {
        this.in = in;
        this.out = out;
        this.err = err;
    }

    @Override
    public Integer call() throws IOException {
        Pipeline pipeline = compile(PipelineLoader.load(pipelineFile));
        if (file.equals(STANDARD_INPUT)) {
            parse(pipeline, in);
        } else if (Files.isRegularFile(file)) {
            try (FileChannel channel = FileChannel.open(file)) {
                parse(pipeline, Payload.of(channel, 0, channel.size()));
            }
        } else if (Files.exists(file) && !Files.isDirectory(file)) {
            try (InputStream pipe = Files.newInputStream(file)) {
                parse(pipeline, pipe);
            }
        } else {
            throw new IOException("There is no file " + file);
        }
        return ExitCode.OK;
    }

    private Pipeline compile(PipelineDefinition definition) throws IOException {
        // A pipeline with columns of its own is parsed without waiting for Kudu.
        PipelineCompiler.Tables tables =
                sink -> definition.columns().isEmpty() ? KuduConnection.lookUp(sink) : Optional.empty();
        PipelineCompiler compiler = new PipelineCompiler(definition, tables, Limits.DEFAULT.recordBytes());
        if (compiler.unknownColumns() != null) {
            warn("using each group as a string, since the columns come from Kudu. " + compiler.unknownColumns());
        }
        Pipeline pipeline = compiler.compile();
        // Sinks are only checked, so that a file that parses here also loads in the service.
        Sinks.create(pipeline, Path.of("data"), new MemoryBudget(0)).forEach(Sink::close);
        for (String warning : pipeline.warnings()) {
            warn(warning);
        }
        return pipeline;
    }

    private void parse(Pipeline pipeline, InputStream input) throws IOException {
        try (SpillBuffer text = new SpillBuffer()) {
            input.transferTo(text);
            parse(pipeline, text.payload());
        }
    }

    private void parse(Pipeline pipeline, Payload text) throws IOException {
        Message message =
                new Message(new Origin("parse", 0, Micros.of(now), null, Map.of()), text, Message.Format.TEXT, null);
        RowPrinter rows = new RowPrinter(out);
        DeadLetterJson deadLetters = new DeadLetterJson(err, pipeline.name(), null);
        Tally tally = pipeline.process(List.of(message), batch -> {
            rows.accept(batch.rows());
            for (DeadLetter letter : batch.deadLetters()) {
                deadLetters.write(letter);
            }
            deadLetters.flush();
        });
        if (tally.firstWarning() != null) {
            warn("columns were left unset, first on " + tally.firstWarning());
        }
    }

    private void warn(String warning) throws IOException {
        err.write(("warning: " + warning + "\n").getBytes(UTF_8));
    }
}
