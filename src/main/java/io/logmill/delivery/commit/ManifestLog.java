package io.logmill.delivery.commit;

import io.logmill.storage.Folder;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Where the manifests of one log are kept, for one writer. {@link CommitLog} builds the protocol on it. */
public interface ManifestLog {
    /** The folder that renames are relative to. */
    Folder home();

    /** Names the log in messages. */
    String location();

    Head<Manifest> head() throws IOException;

    /**
     * Tries to publish the manifest that follows the head that was read last. It must not take effect if another manifest has
     * already followed that head. The caller must read the head again to learn the result.
     */
    void publishAfter(Head<Manifest> head, Manifest next, String claim) throws IOException;

    /** Does the head's renames. */
    default void finish(List<Rename> renames) throws IOException {
        Rename.finishAll(home(), renames);
    }

    /** Removes what the head has made obsolete. */
    void prune(Head<Manifest> head) throws IOException;

    /** Returns the starting positions of streams that are in no manifest, for a claim that is about to take them. */
    default Map<String, Long> takeOver(Collection<String> streams) throws IOException {
        return streams.stream().distinct().collect(Collectors.toMap(stream -> stream, stream -> 0L));
    }
}
