package io.logmill.delivery.commit;

import io.logmill.storage.Folder;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The logs of Logmill's first release (format 1), which kept one log for each stream. Before the shared log takes a stream over,
 * the stream's old log is closed with a manifest that the first release refuses. That keeps the two releases from both writing
 * the stream.
 */
final class FormerLogs {
    /** Matches the streams that a running instance of the first release could still be given, even if it has never written them. */
    private static final Pattern WITHIN_REACH = Pattern.compile("(spool|kafka|replay)-.*");

    private static final Pattern STREAM = Pattern.compile("(spool|kafka|replay|file)-.*");

    private static final Pattern STAGED_NAME = Pattern.compile("(\\d{1,18})-.*");

    private final Folder home;
    private final String directory;
    private final Folder deadLetters;
    private final String deadLetterDirectory;
    private final Map<String, Long> closed = new HashMap<>();

    /** A manifest of an old log. One whose format is {@link Manifest#FORMAT} closes that log. */
    record FormerManifest(int format, long position, List<Rename> renames) {}

    FormerLogs(Folder home, String directory, Folder deadLetters, String deadLetterDirectory) {
        this.home = home;
        this.directory = directory;
        this.deadLetters = deadLetters;
        this.deadLetterDirectory = deadLetterDirectory;
    }

    /**
     * Lists the entry of each stream: a folder if the first release has written the stream, or else the file that blocks it from
     * doing so.
     */
    Map<String, Folder.Entry> list() throws IOException {
        return home.list(directory).stream()
                .filter(entry -> STREAM.matcher(entry.name()).matches())
                .collect(Collectors.toMap(Folder.Entry::name, entry -> entry));
    }

    /** The last committed position, read without disturbing the owner. Its files may not be visible yet. */
    long peek(Folder.Entry stream) throws IOException {
        return stream.isFolder() ? logOf(stream.name()).head().manifest().position() : 0;
    }

    /** Fences the streams' former owners, completes their last commits, and returns their positions. */
    Map<String, Long> close(Collection<String> streams) throws IOException {
        if (!closed.keySet().containsAll(streams)) {
            Map<String, Folder.Entry> entries = list();
            for (String stream : streams) {
                if (!closed.containsKey(stream)) {
                    closed.put(stream, close(stream, entries.get(stream)));
                }
            }
            home.sync(directory);
        }
        Map<String, Long> positions = new HashMap<>();
        streams.forEach(stream -> positions.put(stream, closed.get(stream)));
        return positions;
    }

    private long close(String stream, Folder.@Nullable Entry entry) throws IOException {
        if (entry != null) {
            return entry.isFolder() ? closeLog(stream) : 0;
        }
        try {
            if (WITHIN_REACH.matcher(stream).matches()) {
                // An empty file in place of the log's folder also stops the first release, and is much cheaper.
                home.create(directory + "/" + stream).close();
            }
            return 0;
        } catch (IOException e) {
            // Another writer may have been quicker.
            return close(stream, Optional.ofNullable(list().get(stream)).orElseThrow(() -> e));
        }
    }

    private long closeLog(String stream) throws IOException {
        ManifestFolder<FormerManifest> log = logOf(stream);
        Head<FormerManifest> head = log.head();
        while (head.manifest().format() != Manifest.FORMAT) {
            FormerManifest last = head.manifest();
            log.publishAfter(head, new FormerManifest(Manifest.FORMAT, last.position(), last.renames()), "0");
            head = log.head();
        }
        log.finish(head.manifest().renames());
        deleteStaged(home, log.staged(), head.number());
        deleteStaged(deadLetters, deadLetterDirectory + "/" + stream + "/staged", head.number());
        log.prune(head);
        return head.manifest().position();
    }

    private static void deleteStaged(Folder folder, String staged, long belowFence) throws IOException {
        for (Folder.Entry entry : folder.list(staged)) {
            Matcher name = STAGED_NAME.matcher(entry.name());
            if (name.matches() && Long.parseLong(name.group(1)) < belowFence) {
                folder.delete(staged + "/" + entry.name());
            }
        }
    }

    /** Removes what is left of finished streams, once nothing in it has changed since the time given. */
    void drop(Predicate<String> isFinished, Instant unchangedSince) throws IOException {
        Predicate<Folder.Entry> isOld = entry -> entry.modifiedMillis() < unchangedSince.toEpochMilli();
        for (Folder.Entry stream : list().values()) {
            String path = directory + "/" + stream.name();
            if (isFinished.test(stream.name())
                    && isOld.test(stream)
                    && (!stream.isFolder() || home.list(path).stream().allMatch(isOld))) {
                close(stream.name(), stream);
                deadLetters.delete(deadLetterDirectory + "/" + stream.name());
                home.delete(path);
            }
        }
    }

    private ManifestFolder<FormerManifest> logOf(String stream) {
        return new ManifestFolder<>(
                home, directory + "/" + stream, FormerManifest.class, new FormerManifest(1, 0, List.of()));
    }
}
