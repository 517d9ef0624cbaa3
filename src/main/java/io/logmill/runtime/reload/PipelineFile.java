package io.logmill.runtime.reload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Maps;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.PipelineLoader;
import io.logmill.config.Plugins;
import io.logmill.config.lookup.FileStamp;
import io.logmill.config.yaml.ConfigException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline file as it was at one moment. Equal records mean that nothing has changed.
 *
 * @param bytes the content, one character for each byte
 * @param problem why the file could not be read
 * @param lookups the lookup files that the pipeline reads
 */
public record PipelineFile(
        Path path, String bytes, @Nullable String problem, Map<Path, Optional<FileStamp>> lookups) {
    public static PipelineFile of(Path path, byte[] content) {
        return new PipelineFile(
                path, new String(content, ISO_8859_1), null, stampsOf(PipelineLoader.lookupFiles(path, content)));
    }

    PipelineFile withLookupsAsTheyAre() {
        return lookups.isEmpty() ? this : new PipelineFile(path, bytes, problem, stampsOf(lookups.keySet()));
    }

    private static Map<Path, Optional<FileStamp>> stampsOf(Collection<Path> files) {
        return Maps.toMap(files, FileStamp::of);
    }

    public static PipelineFile read(Path path) {
        try {
            return of(path, PipelineLoader.read(path));
        } catch (ConfigException e) {
            return new PipelineFile(path, "", e.getMessage(), Map.of());
        }
    }

    static PipelineFile clash(PipelineFile first, PipelineFile second) {
        return new PipelineFile(
                first.path(),
                "",
                first.path() + " and " + second.path() + " are the same pipeline. Remove or rename one.",
                Map.of());
    }

    public PipelineDefinition load(Plugins plugins) {
        return PipelineLoader.load(path, content(), plugins);
    }

    /** Throws {@link ConfigException} if the file could not be read. */
    public String text() {
        return PipelineLoader.textOf(path, content());
    }

    private byte[] content() {
        if (problem != null) {
            throw new ConfigException(problem);
        }
        return bytes.getBytes(ISO_8859_1);
    }
}
