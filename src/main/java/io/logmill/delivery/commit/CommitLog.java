package io.logmill.delivery.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.logmill.delivery.Sink;
import io.logmill.delivery.StreamGroup;
import io.logmill.delivery.deadletters.DeadLetterOwner;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One writer's claim on some streams of a log that all instances share; docs/delivery.md explains the protocol.
 *
 * <p>After any exception the object must not be used, because the failed call may have taken effect. Make a new claim then.
 */
public final class CommitLog {
    private static final Pattern STAGED_NAME = Pattern.compile("((\\d{1,18})-[0-9a-f]{32})-.*");
    private static final int MAX_ATTEMPTS = 200;
    private static final String NO_CLAIM = "";

    private final ManifestLog manifests;
    private final List<StagingArea> areas = new ArrayList<>();
    private Head<Manifest> settled = new Head<>(0, Manifest.EMPTY, List.of());

    /** The claim's name, which consists of the number of the manifest that made the claim and a random id. */
    private String claim = NO_CLAIM;

    private List<Rename> outOfReach = List.of();

    private interface Change {
        Manifest applyTo(Manifest head) throws IOException;
    }

    /** Creates the log object without touching any file. */
    public CommitLog(ManifestLog manifests) {
        this.manifests = manifests;
    }

    /** Adds a staging area for files that commits will publish. All areas must be added before the first claim. */
    StagingArea stage(Folder folder, String directory) {
        // A folder inside the home folder is recorded by its relative path, so that the home folder can be moved.
        String reference = Objects.requireNonNullElse(manifests.home().pathOf(folder), folder.location());
        StagingArea area = new StagingArea(folder, reference, directory, () -> claim);
        areas.add(area);
        return area;
    }

    /**
     * Adds the staging area for the dead letters of a sink that has a table folder.
     *
     * <p>A dead-letter folder outside the table needs a special name for the area. After an edit, the folder may serve another
     * table, whose log must not sweep away this table's files, so the name identifies the table. The folder may also be on each
     * instance's own disk, so the name ends in an id that is unique to the disk.
     */
    public StagingArea stageLetters(String pipeline, Sink sink, StreamGroup group) throws IOException {
        Folder folder = sink.deadLetters();
        String directory = LoggedSink.deadLetterDirectory(pipeline, sink.name());
        if (DeadLetterOwner.liesInTable(folder, sink)) {
            return stage(folder, directory + "/" + group.code() + "/staged");
        }
        String prefix = group.code() + "."
                + UUID.nameUUIDFromBytes(manifests.home().location().getBytes(UTF_8)) + ".";
        String own = folder.list(directory).stream()
                .map(Folder.Entry::name)
                .filter(entry -> entry.startsWith(prefix))
                .sorted()
                .findFirst()
                .orElse(prefix + UUID.randomUUID());
        return stage(folder, directory + "/" + own);
    }

    /** Returns the claim's name. Files that must be deleted when the claim ends have names that begin with it. */
    public String name() {
        return claim;
    }

    /** Takes the streams over from their current owners. */
    public void claim(Collection<String> streams) throws IOException {
        boolean isFirst = claim.equals(NO_CLAIM);
        publishUntil(head -> owned().keySet().containsAll(streams) && isLive(), head -> {
            if (isFirst) {
                claim = (settled.number() + 1) + "-"
                        + UUID.randomUUID().toString().replace("-", "");
            } else {
                requireLive();
            }
            return head.claiming(claim, positionsOf(streams, head));
        });
    }

    private Map<String, Long> positionsOf(Collection<String> streams, Manifest head) throws IOException {
        Map<String, Long> known = head.positions();
        Map<String, Long> positions = new HashMap<>(manifests.takeOver(
                streams.stream().filter(stream -> !known.containsKey(stream)).toList()));
        streams.forEach(stream -> positions.computeIfAbsent(stream, known::get));
        return positions;
    }

    public long position(String stream) {
        return requireNonNull(owned().get(stream), stream);
    }

    /** Stores the positions, each of which must have moved forwards, and makes every staged file visible. */
    public void commit(Map<String, Long> positions) throws IOException {
        commit(positions, List.of());
    }

    /** Commits the positions and staged files, and also deletes the {@code replaced} files from the log's own folder. */
    void commit(Map<String, Long> positions, List<String> replaced) throws IOException {
        if (positions.isEmpty()
                || positions.keySet().stream()
                        .anyMatch(name -> position(name) >= requireNonNull(positions.get(name)))) {
            // Moved positions are the only way to tell from a later manifest that this commit took effect.
            throw new IllegalArgumentException("A commit must move its streams forwards: " + positions);
        }
        List<Rename> renames = new ArrayList<>();
        try {
            for (StagingArea area : areas) {
                renames.addAll(area.seal());
            }
        } catch (IOException e) {
            throw explain(e);
        }
        replaced.forEach(path -> renames.add(new Rename("", path, "")));
        publishUntil(head -> owned().entrySet().containsAll(positions.entrySet()), head -> {
            requireLive();
            return head.moving(claim, positions, renames);
        });
    }

    /** Explains why a staged file could not be finished. Another writer may have ended this claim and deleted its files. */
    public IOException explain(IOException failure) {
        try {
            return manifests.head().manifest().claims().containsKey(claim) ? failure : fenced();
        } catch (IOException storeIsDown) {
            return failure;
        }
    }

    /** Lets other writers claim the streams without ending this claim. None of the streams may have rows in a staged file. */
    public void release(Collection<String> streams, boolean keepsPositions) throws IOException {
        boolean goesOn = !Set.copyOf(streams).containsAll(streams());
        publishUntil(
                head -> streams.stream().noneMatch(owned()::containsKey),
                head -> head.releasing(claim, streams, keepsPositions));
        boolean isRemembered =
                !keepsPositions && streams.stream().anyMatch(settled.manifest().released()::containsKey);
        if ((goesOn && !isLive()) || isRemembered) {
            throw fenced();
        }
    }

    Set<String> streams() {
        return owned().keySet();
    }

    private void publishUntil(Predicate<Manifest> hasCounted, Change change) throws IOException {
        settle();
        for (int attempt = 0; !hasCounted.test(settled.manifest()); attempt++) {
            if (attempt == MAX_ATTEMPTS) {
                throw new IOException("Other writers were quicker " + attempt + " times in " + manifests.location());
            }

            Manifest next = change.applyTo(settled.manifest()).carrying(outOfReach);
            manifests.publishAfter(settled, next, claim);
            // A random pause keeps writers from colliding again and again.
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(1 + attempt * 1_000_000L));
            settle();
        }
    }

    /** Reads the latest manifest, completes its commit whoever wrote it, and removes what that manifest has made obsolete. */
    private void settle() throws IOException {
        Head<Manifest> head = manifests.head();
        if (!head.equals(settled)) {
            requireNothingForgotten(head.manifest());
            outOfReach = findOutOfReach(head.manifest().renames());
            manifests.finish(head.manifest().renames());
            for (StagingArea area : areas) {
                area.delete(name -> isOfEndedClaim(name, head));
            }
            manifests.prune(head);
            settled = new Head<>(head.number(), head.manifest(), List.of());
        }
    }

    private void requireNothingForgotten(Manifest head) throws IOException {
        for (Map.Entry<String, Long> stream :
                head.claims().getOrDefault(claim, Map.of()).entrySet()) {
            long confirmed = owned().getOrDefault(stream.getKey(), 0L);
            if (stream.getValue() < confirmed) {
                throw new IOException(
                        manifests.location() + " has forgotten a commit that it had confirmed, so it lacks the offsets "
                                + stream.getValue() + " to " + (confirmed - 1) + " of " + stream.getKey()
                                + ". It was restored, or its store does not commit atomically.");
            }
        }
    }

    private List<Rename> findOutOfReach(List<Rename> renames) throws IOException {
        List<Rename> found = new ArrayList<>();
        for (Rename rename : renames) {
            String witness = rename.witness();
            if (witness != null && !manifests.home().resolve(rename.folder()).exists(witness)) {
                found.add(rename);
            }
        }
        return found;
    }

    /**
     * Whether a staged file belongs to a claim that has ended. A claim with a number above the head's was made after the head was
     * read, so it does not count as ended.
     */
    public static boolean isOfEndedClaim(String stagedName, Head<Manifest> head) {
        Matcher name = STAGED_NAME.matcher(stagedName);
        return name.matches()
                && Long.parseLong(name.group(2)) <= head.number()
                && !head.manifest().claims().containsKey(name.group(1));
    }

    private Map<String, Long> owned() {
        return settled.manifest().claims().getOrDefault(claim, Map.of());
    }

    private boolean isLive() {
        return !owned().isEmpty();
    }

    private void requireLive() throws FencedException {
        if (!isLive()) {
            throw fenced();
        }
    }

    private FencedException fenced() {
        return new FencedException(manifests.location());
    }
}
