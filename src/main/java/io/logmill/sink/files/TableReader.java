package io.logmill.sink.files;

import io.logmill.api.BatchHandler;
import io.logmill.api.DataFile;
import io.logmill.api.FileFormat;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.Plugins;
import io.logmill.config.format.FormatKind;
import io.logmill.config.format.TextLayout;
import io.logmill.format.FormatDetection;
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
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a data file, or of every visible file below a table folder. */
public final class TableReader {
    private final @Nullable Pipeline pipeline;
    private final Plugins plugins;

    /** {@code pipeline} is the one that wrote the files. It supplies the columns for formats that do not store them. */
    public TableReader(@Nullable Pipeline pipeline, Plugins plugins) {
        this.plugins = plugins;
        this.pipeline = pipeline;
    }

    public void read(String location, BatchHandler<RowBatch> handler) throws IOException {
        for (FoundFile found : FoundFile.under(location)) {
            try (SeekableByteChannel channel = found.open()) {
                if (found.size() > 0 && !FormatDetection.holdsNoRows(found.name())) {
                    DataFile file = new DataFile(
                            channel,
                            found.name(),
                            HivePaths.valuesIn(found.folder().location()),
                            pipeline == null
                                    ? null
                                    : columnsAt(pipeline, found.location()).schema());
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

    /** The columns of the sink whose folder holds a location, or else of the only sink, or else of the pipeline. */
    public static StoredColumns columnsAt(Pipeline pipeline, String location) {
        List<FileSinkDefinition> sinks = FileSinkDefinition.of(pipeline.definition());
        return sinks.stream()
                .filter(sink -> sinks.size() == 1 || holds(sink, location))
                .findFirst()
                .map(sink -> StoredColumns.of(sink, pipeline.seenBy(sink.name())))
                .orElse(new StoredColumns(pipeline.schema(), null));
    }

    private static boolean holds(FileSinkDefinition sink, String location) {
        return (Folder.at(location).location() + "/")
                .startsWith(Folder.at(sink.path()).location() + "/");
    }

    /**
     * Finds a file's format. The settings come from the sink whose folder holds the file, or else from the first sink with the
     * file's format.
     */
    private FileFormat formatOf(DataFile file, String location) throws IOException {
        Optional<FileFormat> plugin = Formats.ofPlugin(
                file.name(), pipeline == null ? List.of() : FileSinkDefinition.of(pipeline.definition()), plugins);
        if (plugin.isPresent()) {
            return plugin.get();
        }
        FormatKind detected = FormatDetection.detect(file);
        if (pipeline == null || !detected.isDelimited()) {
            return Formats.withDefaults(detected, TextLayout.HIVE);
        }
        PipelineDefinition definition = pipeline.definition();
        List<FileSinkDefinition> sinks = FileSinkDefinition.of(definition).stream()
                .filter(sink -> sink.format() == detected
                        || (detected == FormatKind.TEXT && sink.format() == FormatKind.BASE64))
                .sorted(Comparator.comparing((FileSinkDefinition sink) -> !holds(sink, location))
                        .thenComparing(sink -> sink.format() != detected))
                .toList();
        return sinks.isEmpty()
                ? Formats.withDefaults(detected, TextLayout.ofInput(definition))
                : Formats.of(
                        sinks.get(0).formatSettings(), definition.conversion().dialect());
    }
}
