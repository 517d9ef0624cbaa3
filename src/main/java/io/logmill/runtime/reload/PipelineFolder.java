package io.logmill.runtime.reload;

import io.logmill.concurrent.Deadline;
import io.logmill.config.PipelineLoader;
import io.logmill.config.lookup.FileStamp;
import io.logmill.config.yaml.ConfigException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A folder of pipeline files. Reading a hundred files twice a second would keep an idle service busy, so a file is read only when
 * its attributes have changed. It is read again for a while after that, because file times are coarse, and occasionally in any
 * case.
 */
final class PipelineFolder implements PipelineFiles {
    private static final Duration UNSETTLED_FOR = Duration.ofSeconds(3);
    private static final Duration BETWEEN_READINGS = Duration.ofSeconds(30);

    private final Path folder;
    private Map<Path, Known> known = Map.of();

    private record Known(
            String name, PipelineFile file, @Nullable FileStamp stamp, Deadline settled, Deadline stale) {}

    PipelineFolder(Path folder) {
        this.folder = folder;
    }

    @Override
    public Path folder() {
        return folder;
    }

    @Override
    public synchronized Map<String, PipelineFile> read() {
        Map<Path, Known> found = new TreeMap<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
            for (Path path : listing) {
                Known before = known.get(path);
                if (before != null || PipelineLoader.isPipelineFile(path)) {
                    found.put(path, look(path, before));
                }
            }
        } catch (IOException | DirectoryIteratorException e) {
            throw new ConfigException("Cannot list the pipelines in " + folder.toAbsolutePath() + " ("
                    + e.getClass().getSimpleName() + "). Set logmill.pipelines to a folder of NAME.yaml files.");
        }
        known = new HashMap<>(found);
        Map<String, PipelineFile> files = new LinkedHashMap<>();
        found.values().forEach(one -> files.merge(one.name(), one.file().withLookupsAsTheyAre(), PipelineFile::clash));
        return files;
    }

    private static Known look(Path path, @Nullable Known before) {
        FileStamp stamp = FileStamp.of(path).orElse(null);
        boolean isSame = before != null
                && stamp != null
                && stamp.equals(before.stamp())
                && before.file().problem() == null;
        if (before != null && isSame && !before.stale().hasPassed()) {
            return before;
        }
        Deadline settled = before != null && isSame ? before.settled() : Deadline.after(UNSETTLED_FOR);
        Deadline stale = Deadline.after(settled.hasPassed() ? BETWEEN_READINGS : Duration.ZERO);
        return new Known(PipelineLoader.nameOf(path), PipelineFile.read(path), stamp, settled, stale);
    }
}
