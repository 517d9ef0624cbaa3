package io.logmill.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.logmill.config.ConfigException;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.PipelineLoader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Where the service's pipeline files come from. */
public interface PipelineFiles {
    /** A file's content, as ISO-8859-1 so that equal bytes make equal records. */
    record PipelineFile(Path path, String bytes) {
        PipelineDefinition load() {
            return PipelineLoader.load(path, bytes.getBytes(ISO_8859_1));
        }
    }

    /** The files as they are now, by pipeline name. Throws {@link ConfigException} if they cannot be read. */
    Map<String, PipelineFile> read();

    static PipelineFiles in(Path folder) {
        return () -> {
            Map<String, PipelineFile> files = new TreeMap<>();
            try (Stream<Path> listing = Files.list(folder)) {
                for (Path path :
                        listing.filter(PipelineLoader::isPipelineFile).sorted().toList()) {
                    PipelineFile other = files.put(
                            PipelineLoader.nameOf(path),
                            new PipelineFile(path, new String(PipelineLoader.read(path), ISO_8859_1)));
                    if (other != null) {
                        throw new ConfigException(
                                path + " and " + other.path() + " are the same pipeline. Remove or rename one.");
                    }
                }
            } catch (IOException | UncheckedIOException e) {
                throw new ConfigException("Cannot list the pipelines in " + folder.toAbsolutePath() + " ("
                        + e.getClass().getSimpleName() + "). Set logmill.pipelines to a folder of NAME.yaml files.");
            }
            return files;
        };
    }

    /** The access-log example, writing into the data folder. */
    static PipelineFiles builtIn(Path dataFolder) {
        String name = "access-log";
        try (InputStream resource = requireNonNull(PipelineFiles.class.getResourceAsStream("/" + name + ".yaml"))) {
            String table = JsonMapper.shared().writeValueAsString(Sinks.defaultTable(name, dataFolder));
            String yaml =
                    new String(resource.readAllBytes(), UTF_8).replace("path: data/tables/" + name, "path: " + table);
            return () -> Map.of(
                    name, new PipelineFile(Path.of(name + ".yaml"), new String(yaml.getBytes(UTF_8), ISO_8859_1)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
