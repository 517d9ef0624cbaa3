package io.logmill.delivery.commit;

import static java.util.Objects.requireNonNull;

import io.logmill.storage.Folder;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A staged file and its final name.
 *
 * @param folder what both paths are relative to: "" for the log's own folder, a path below it, or a location
 * @param to the final name; empty for a file that the commit's new files replace
 */
public record Rename(String folder, String from, String to) {
    /**
     * Returns the path of an empty marker file beside the staged files, or null for a folder inside the table, which needs none.
     * A folder outside the table may be on a disk that only some instances see. Without the marker, the other instances would
     * take its staged files for already renamed.
     */
    @Nullable
    String witness() {
        return folder.startsWith("/") || folder.contains("://") ? parentOf(from) + "/witness" : null;
    }

    /** Renames each staged file, durably. A file that is no longer there has already been renamed. */
    static void finishAll(Folder home, List<Rename> renames) throws IOException {
        Map<String, List<Rename>> byFolder =
                renames.stream().collect(Collectors.groupingBy(Rename::folder, TreeMap::new, Collectors.toList()));
        for (Map.Entry<String, List<Rename>> group : byFolder.entrySet()) {
            Folder folder = group.getKey().isEmpty() ? home : home.resolve(group.getKey());
            Set<String> changed = new LinkedHashSet<>();
            Map<Boolean, List<Rename>> byRemoval = group.getValue().stream()
                    .collect(Collectors.partitioningBy(rename -> rename.to().isEmpty()));
            List<Rename> added = requireNonNull(byRemoval.get(false));
            for (Rename rename : added) {
                folder.publishStaged(rename.from(), rename.to());
                changed.add(parentOf(rename.to()));
            }
            deleteReplaced(folder, requireNonNull(byRemoval.get(true)), added);
            changed.add(parentOf(group.getValue().get(0).from()));
            // The next manifest forgets these renames, so they must be durable before it.
            for (String parent : changed) {
                folder.sync(parent);
            }
        }
    }

    /**
     * Deletes the replaced files, but only if the new file exists. If someone has deleted the new file, the old ones hold the
     * only copy of the rows.
     */
    private static void deleteReplaced(Folder folder, List<Rename> replaced, List<Rename> added) throws IOException {
        if (!replaced.isEmpty() && folder.exists(added.get(0).to())) {
            folder.deleteFiles(replaced.stream().map(Rename::from).toList());
        }
    }

    private static String parentOf(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }
}
