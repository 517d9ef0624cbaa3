package io.logmill.delivery.commit;

import io.logmill.storage.Folder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where one claim writes files that a commit will make visible. It serves one thread at a time. */
public final class StagingArea {
    private final Folder folder;
    private final String folderInManifest;
    private final String directory;
    private final Supplier<String> claim;
    private final List<Rename> pending = new ArrayList<>();
    private long created;

    /** A file whose final name is not known yet. It must be named before its stream is closed. */
    public record Unnamed(String path, OutputStream out, AtomicReference<@Nullable String> target) {}

    StagingArea(Folder folder, String folderInManifest, String directory, Supplier<String> claim) {
        this.folder = folder;
        this.folderInManifest = folderInManifest;
        this.directory = directory;
        this.claim = claim;
    }

    /** A name that sorts by time and that no other file will ever have. */
    public static String uniqueName() {
        return System.currentTimeMillis() + "-" + UUID.randomUUID();
    }

    /** Begins the file that the next commit names {@code target}. It must be closed before that commit. */
    public OutputStream create(String target) throws IOException {
        Unnamed file = create();
        name(file, target);
        return file.out();
    }

    public Unnamed create() throws IOException {
        String path = nextPath();
        AtomicReference<@Nullable String> target = new AtomicReference<>();
        return new Unnamed(path, folder.stage(path, target::get), target);
    }

    private String nextPath() {
        return directory + "/" + claim.get() + "-" + created++ + ".staged";
    }

    /** Makes the next commit give the file that name. */
    public void name(Unnamed file, String target) {
        file.target().set(target);
        pending.add(new Rename(folderInManifest, file.path(), target));
    }

    public int pendingFiles() {
        return pending.size();
    }

    /** Hands over the renames for a commit. */
    List<Rename> seal() throws IOException {
        List<Rename> renames = List.copyOf(pending);
        if (!renames.isEmpty()) {
            leaveWitness(renames.get(0));
            folder.sync(directory);
            // A rename counts as done when its source is gone. So a staged file that someone has deleted must not get
            // into a manifest.
            Set<String> present = folder.list(directory).stream()
                    .map(entry -> directory + "/" + entry.name())
                    .collect(Collectors.toSet());
            for (Rename rename : renames) {
                if (!present.contains(rename.from()) || !folder.isPublishable(rename.from(), rename.to())) {
                    throw new IOException(
                            "Files in " + folder.location() + "/" + directory + " were deleted before their commit");
                }
            }
        }
        pending.clear();
        return renames;
    }

    private void leaveWitness(Rename rename) throws IOException {
        String witness = rename.witness();
        if (witness != null && !folder.exists(witness)) {
            // Other writers may create the same file at the same time.
            folder.createIfAbsent(witness, new byte[0], nextPath());
        }
    }

    void delete(Predicate<String> isAbandoned) throws IOException {
        for (Folder.Entry entry : folder.list(directory)) {
            if (isAbandoned.test(entry.name())) {
                folder.discardStaged(directory + "/" + entry.name());
            }
        }
    }
}
