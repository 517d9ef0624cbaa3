package io.logmill.runtime.reload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.logmill.runtime.assembly.Sinks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Supplies the pipeline files of a service that started without a pipelines folder. If the folder appears later, the built-in
 * example keeps running beside its files, because senders may be using it. A file with the example's name replaces the example.
 */
final class BuiltInPipeline implements PipelineFiles {
    private static final String NAME = "access-log";

    private final PipelineFolder files;
    private @Nullable PipelineFile example;
    private boolean hasSeenFolder;

    BuiltInPipeline(Path folder, Path dataFolder) throws IOException {
        this.files = new PipelineFolder(folder);
        try (InputStream resource = requireNonNull(PipelineFiles.class.getResourceAsStream("/" + NAME + ".yaml"))) {
            String table = JsonMapper.shared().writeValueAsString(Sinks.defaultTable(NAME, dataFolder));
            String yaml =
                    new String(resource.readAllBytes(), UTF_8).replace("path: data/tables/" + NAME, "path: " + table);
            this.example = PipelineFile.of(folder.resolve(NAME + ".yaml"), yaml.getBytes(UTF_8));
        }
    }

    @Override
    public Path folder() {
        return files.folder();
    }

    @Override
    public synchronized Map<String, PipelineFile> read() {
        hasSeenFolder |= Files.exists(folder());
        Map<String, PipelineFile> found = new LinkedHashMap<>(hasSeenFolder ? files.read() : Map.of());
        if (example != null && found.putIfAbsent(NAME, example) != null) {
            example = null;
        }
        return found;
    }
}
