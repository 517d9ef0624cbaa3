package io.logmill.delivery.commit;

import io.logmill.storage.Folder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Where one owner of a stream writes files that a commit will make visible. It serves one thread. */
public final class StagingArea {
    private final Folder folder;
    private final String folderInManifest;
    private final String directory;
    private final long fence;
    private final List<Manifest.Rename> pending = new ArrayList<>();
    private long created;

    StagingArea(Folder folder, String folderInManifest, String directory, long fence) {
        this.folder = folder;
        this.folderInManifest = folderInManifest;
        this.directory = directory;
        this.fence = fence;
    }

    /** A name that sorts by time and that no other file will ever have. */
    public static String uniqueName() {
        return System.currentTimeMillis() + "-" + UUID.randomUUID();
    }

    /** Begins the file that the next commit names {@code target}. It must be closed before that commit. */
    public OutputStream create(String target) throws IOException {
        String staged = directory + "/" + fence + "-" + created++ + ".staged";
        pending.add(new Manifest.Rename(folderInManifest, staged, target));
        return folder.create(staged);
    }

    public int pendingFiles() {
        return pending.size();
    }

    /** Hands over the renames for a commit. */
    List<Manifest.Rename> seal() throws IOException {
        List<Manifest.Rename> renames = List.copyOf(pending);
        if (!renames.isEmpty()) {
            folder.sync(directory);
            // A rename whose source is gone counts as done, so a file that someone deleted must not reach a manifest.
            Set<String> present = folder.list(directory).stream()
                    .map(entry -> directory + "/" + entry.name())
                    .collect(Collectors.toSet());
            if (!renames.stream().allMatch(rename -> present.contains(rename.from()))) {
                throw new IOException(
                        "Files in " + folder.location() + "/" + directory + " were deleted before their commit");
            }
        }
        pending.clear();
        return renames;
    }

    void deleteEarlierOwnersFiles() throws IOException {
        for (Folder.Entry entry : folder.list(directory)) {
            String name = entry.name();
            if (name.matches("\\d{1,18}-.*") && Long.parseLong(name.substring(0, name.indexOf('-'))) < fence) {
                folder.delete(directory + "/" + name);
            }
        }
    }
}
