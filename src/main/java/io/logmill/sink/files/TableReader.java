package io.logmill.sink.files;

import io.logmill.api.BatchHandler;
import io.logmill.api.DataFile;
import io.logmill.api.FileFormat;
import io.logmill.config.FileSinkDefinition;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.TextLayout;
import io.logmill.format.Formats;
import io.logmill.format.HivePaths;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.RowBatch;
import io.logmill.storage.Folder;
import io.logmill.storage.FoundFile;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a data file, or of every visible file below a table folder. */
public final class TableReader {
    private final @Nullable Pipeline pipeline;

    /** The pipeline that wrote the files describes those that do not describe themselves. */
    public TableReader(@Nullable Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    public void read(String location, BatchHandler<RowBatch> handler) throws IOException {
        for (FoundFile found : FoundFile.under(location)) {
            try (SeekableByteChannel channel = found.open()) {
                if (found.size() > 0) {
                    DataFile file = new DataFile(
                            channel,
                            found.name(),
                            HivePaths.valuesIn(found.folder().location()),
                            pipeline == null ? null : pipeline.schema());
                    formatOf(file, found.location()).read(file, handler);
                }
            } catch (IOException | RuntimeException e) {
                throw new IOException(
                        "Cannot print " + found.location() + ": "
                                + Objects.requireNonNullElse(e.getMessage(), e.toString()),
                        e);
            }
        }
    }

    /** The sink whose folder holds the file has the say, and otherwise the first one of the file's format. */
    private FileFormat formatOf(DataFile file, String location) throws IOException {
        FileSinkDefinition.Format detected = Formats.detect(file);
        if (pipeline == null || !detected.isDelimited()) {
            return Formats.withDefaults(detected, TextLayout.HIVE);
        }
        PipelineDefinition definition = pipeline.definition();
        List<FileSinkDefinition> sinks = definition.fileSinks().stream()
                .filter(sink -> sink.format() == detected
                        || (detected == FileSinkDefinition.Format.TEXT
                                && sink.format() == FileSinkDefinition.Format.BASE64))
                .sorted(Comparator.comparing((FileSinkDefinition sink) ->
                                !location.startsWith(Folder.at(sink.path()).location() + "/"))
                        .thenComparing(sink -> sink.format() != detected))
                .toList();
        return sinks.isEmpty()
                ? Formats.withDefaults(detected, TextLayout.ofInput(definition))
                : Formats.of(sinks.get(0), definition.conversion().dialect());
    }
}
