package io.logmill.delivery.commit;

import io.logmill.storage.Folder;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A log whose manifests are files.
 *
 * @param formerLogs null on a store that Logmill's first release could not write
 */
record FolderLog(
        ManifestFolder<Manifest> manifests, @Nullable FormerLogs formerLogs) implements ManifestLog {
    @Override
    public Folder home() {
        return manifests.home();
    }

    @Override
    public String location() {
        return manifests.location();
    }

    @Override
    public Head<Manifest> head() throws IOException {
        return manifests.head();
    }

    @Override
    public void publishAfter(Head<Manifest> head, Manifest next, String claim) throws IOException {
        manifests.publishAfter(head, next, claim);
    }

    @Override
    public void finish(List<Rename> renames) throws IOException {
        manifests.finish(renames);
    }

    @Override
    public void prune(Head<Manifest> head) throws IOException {
        manifests.prune(head);
    }

    @Override
    public Map<String, Long> takeOver(Collection<String> streams) throws IOException {
        return formerLogs == null ? ManifestLog.super.takeOver(streams) : formerLogs.close(streams);
    }
}
