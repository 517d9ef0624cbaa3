package io.logmill.runtime.reload;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Collections;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes a pipeline's file in one step, so that neither the reloader nor a crash sees half of it. */
public final class FileReplacement {
    private static final Set<PosixFilePermission> TO_WRITE =
            Set.of(PosixFilePermission.OWNER_WRITE, PosixFilePermission.GROUP_WRITE, PosixFilePermission.OTHERS_WRITE);

    private FileReplacement() {}

    /** Says why the file cannot be written, or returns null if it can. */
    public static @Nullable String findObstacle(Path file) throws IOException {
        Path target = targetOf(file);
        Path folder = requireNonNull(target.getParent());
        while (!Files.exists(folder)) {
            folder = requireNonNull(folder.getParent());
        }
        if (isReadOnly(folder)) {
            return "The folder " + folder + " is read-only.";
        }
        return Files.exists(target) && isReadOnly(target) ? "The file " + target + " is read-only." : null;
    }

    /** Whether the path's permissions let nobody write it. Root could write it anyway, but such a path is meant to stay unchanged. */
    private static boolean isReadOnly(Path path) throws IOException {
        PosixFileAttributeView modes = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        return !Files.isWritable(path)
                || (modes != null && Collections.disjoint(modes.readAttributes().permissions(), TO_WRITE));
    }

    /** Replaces the file's content. A symbolic link stays a link, and the file keeps its owner and its permissions. */
    public static void write(Path file, byte[] content) throws IOException {
        Path target = targetOf(file);
        Path folder = Files.createDirectories(requireNonNull(target.getParent()));
        Path temporary = folder.resolve("." + UUID.randomUUID() + ".tmp");
        try {
            if (Files.exists(target)) {
                Files.copy(target, temporary, StandardCopyOption.COPY_ATTRIBUTES);
            }
            Files.write(
                    temporary,
                    content,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.SYNC);
            Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    private static Path targetOf(Path file) throws IOException {
        return Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    }
}
