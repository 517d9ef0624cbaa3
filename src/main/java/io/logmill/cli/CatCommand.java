package io.logmill.cli;

import io.logmill.sink.files.TableReader;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(name = "cat", description = "Prints the rows of a Parquet file or a table folder as JSON.")
final class CatCommand implements Callable<Integer> {
    @Parameters(paramLabel = "PATH", description = "A local path or an hdfs:// URI.")
    String path = "";

    private final OutputStream out;

    CatCommand(OutputStream out) {
        this.out = out;
    }

    @Override
    public Integer call() throws IOException {
        TableReader.read(path, new RowPrinter(out));
        return ExitCode.OK;
    }
}
