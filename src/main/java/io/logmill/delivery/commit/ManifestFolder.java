package io.logmill.delivery.commit;

import static java.util.Objects.requireNonNull;

import io.logmill.storage.Folder;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * The numbered manifests of one log. They have a folder to themselves, so that the folder stays small enough to be listed in one
 * atomic read.
 */
record ManifestFolder<T>(Folder home, String directory, Class<T> type, T empty) {
    private static final Pattern NAME = Pattern.compile("\\d{19}\\.manifest");
    private static final String REMEDY =
            "Restore this manifest, or delete the folder that holds its manifests folder. No line is lost by that,"
                    + " but the sink stores again what the spool or Kafka's group has not moved past.";

    /**
     * Reads the latest manifest. A manifest counts only if its number is still the highest after it has been read, because a
     * writer that was paused can publish under a number that has already been pruned.
     */
    Head<T> head() throws IOException {
        for (List<Long> numbers = numbers(); !numbers.isEmpty(); ) {
            long number = highest(numbers);
            try {
                T manifest = StateFile.read(home, pathOf(number), Manifest.FORMAT, type, REMEDY);
                numbers = numbers();
                if (highest(numbers) == number) {
                    return new Head<>(number, manifest, numbers.subList(0, numbers.size() - 1));
                }
            } catch (IOException e) {
                numbers = numbers();
                if (highest(numbers) == number) {
                    throw e;
                }
            }
        }
        return new Head<>(0, empty, List.of());
    }

    /**
     * Tries to publish the manifest that follows the head. The caller must read the head again to learn whether that took effect.
     *
     * @param author the prefix of the temporary file's name, which tells a sweep who owns the file
     */
    void publishAfter(Head<T> head, T manifest, String author) throws IOException {
        String temporary = staged() + "/" + author + "-" + UUID.randomUUID() + ".tmp";
        try {
            home.createIfAbsent(
                    pathOf(head.number() + 1), StateFile.toBytes(Manifest.FORMAT, requireNonNull(manifest)), temporary);
        } catch (IOException e) {
            // If the log has moved on, either the call worked after all or a quicker writer has deleted the temporary
            // file.
            if (highest(numbers()) == head.number()) {
                throw e;
            }
            home.delete(temporary);
        }
    }

    /**
     * Syncs the head and then does its renames. The head's writer may have died before syncing it, and the renames must not
     * survive a crash that loses the manifest.
     */
    void finish(List<Rename> renames) throws IOException {
        home.sync(directory + "/manifests");
        Rename.finishAll(home, renames);
    }

    void prune(Head<T> head) throws IOException {
        for (long number : head.outdated()) {
            home.delete(pathOf(number));
        }
    }

    String staged() {
        return directory + "/staged";
    }

    String location() {
        return home.location() + "/" + directory;
    }

    List<Folder.Entry> files() throws IOException {
        return home.list(directory + "/manifests");
    }

    private List<Long> numbers() throws IOException {
        return files().stream()
                .map(Folder.Entry::name)
                .filter(NAME.asMatchPredicate())
                .map(name -> Long.valueOf(name.substring(0, name.indexOf('.'))))
                .sorted()
                .toList();
    }

    private static long highest(List<Long> numbers) {
        return numbers.isEmpty() ? 0 : numbers.get(numbers.size() - 1);
    }

    private String pathOf(long number) {
        return String.format(Locale.ROOT, "%s/manifests/%019d.manifest", directory, number);
    }
}
