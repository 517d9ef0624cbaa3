package io.logmill.cli;

import io.logmill.sink.files.TableReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "cat", description = "Prints the rows of a data file or a table folder as JSON.")
final class CatCommand implements Callable<Integer> {
    @Parameters(paramLabel = "PATH", description = "A local path or an hdfs:// URI.")
    String path = "";

    @Option(
            names = "--pipeline",
            paramLabel = "PIPELINE.yaml",
            description = "Describes the formats that carry no schema.")
    @Nullable
    Path pipelineFile;

    private final OutputStream out;

    CatCommand(OutputStream out) {
        this.out = out;
    }

    @Override
    public Integer call() throws IOException {
        new TableReader(
                        pipelineFile == null
                                ? null
                                : OfflinePipelines.compile(pipelineFile, OutputStream.nullOutputStream()))
                .read(path, new RowPrinter(out));
        return ExitCode.OK;
    }
}
