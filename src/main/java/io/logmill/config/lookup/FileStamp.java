package io.logmill.config.lookup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The attributes that show whether a file has changed, without reading it. Symbolic links are followed, because a ConfigMap uses them. */
public record FileStamp(@Nullable Object identity, FileTime modified, long size) {
    /** Empty if the file cannot be reached. Reading it will say why. */
    public static Optional<FileStamp> of(Path path) {
        try {
            BasicFileAttributes read = Files.readAttributes(path, BasicFileAttributes.class);
            return Optional.of(new FileStamp(read.fileKey(), read.lastModifiedTime(), read.size()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
