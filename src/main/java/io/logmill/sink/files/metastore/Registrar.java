package io.logmill.sink.files.metastore;

import io.logmill.config.HiveTable;
import io.logmill.config.MetastoreDefinition;
import io.logmill.delivery.Failures;
import io.logmill.pipeline.Deadline;
import io.logmill.storage.Folder;
import io.logmill.storage.FoundFile;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Registers a table and its partitions on a thread of its own, so that a metastore that is down holds up no rows. */
public final class Registrar {
    private static final Logger LOG = LoggerFactory.getLogger(Registrar.class);
    private static final Duration TO_CLOSE = Duration.ofSeconds(5);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);

    private final MetastoreDefinition metastore;
    private final HiveTable table;
    private final Folder folder;
    private final Set<String> pending = new HashSet<>();
    /** The folders since the last scan, so that a commit to a known partition costs no call. */
    private final Set<String> seen = new HashSet<>();

    private boolean wantsScan;
    private boolean isWorking;
    private boolean isClosed;
    private @Nullable String problem;

    /** Connects to nothing yet. */
    public Registrar(MetastoreDefinition metastore, HiveTable table, Folder folder) {
        this.metastore = metastore;
        this.table = table;
        this.folder = folder;
    }

    /** Creates or extends the table, and adds every partition that has files. */
    public synchronized void scan() {
        wantsScan = true;
        seen.clear();
        start();
    }

    /** Adds partitions, by their folders' paths with a final slash. */
    public synchronized void add(Set<String> folders) {
        folders.stream().filter(path -> !path.isEmpty() && seen.add(path)).forEach(pending::add);
        start();
    }

    public synchronized @Nullable String problem() {
        return problem;
    }

    /** Waits until all is registered, or the metastore is known to fail. */
    public synchronized void settle(Duration longest) {
        Deadline deadline = Deadline.after(longest);
        try {
            while (isWorking && problem == null && !deadline.hasPassed()) {
                deadline.waitOn(this);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (isWorking && problem == null) {
            problem = "The metastore has not answered yet.";
        }
    }

    /** What is left is found by the next scan. */
    public synchronized void close() {
        settle(TO_CLOSE);
        isClosed = true;
        notifyAll();
    }

    private void start() {
        if (!isWorking && !isClosed && (wantsScan || !pending.isEmpty())) {
            isWorking = true;
            Thread thread = new Thread(this::run, "metastore-" + metastore.table());
            thread.setDaemon(true);
            thread.start();
        }
    }

    private record Work(boolean scans, Set<String> folders) {}

    private void run() {
        Duration pause = FIRST_PAUSE;
        for (Work work = next(); work != null; work = next()) {
            try (MetastoreConnection connection = MetastoreConnection.open(metastore)) {
                register(new RegisteredTable(connection.client(), metastore, table), work);
                succeeded();
            } catch (IOException | TException | RuntimeException e) {
                failed(e, pause);
                pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
            }
        }
    }

    private synchronized @Nullable Work next() {
        isWorking = !isClosed && (wantsScan || !pending.isEmpty());
        Work work = isWorking ? new Work(wantsScan, Set.copyOf(pending)) : null;
        wantsScan = false;
        pending.clear();
        notifyAll();
        return work;
    }

    private void register(RegisteredTable registered, Work work) throws IOException, TException {
        Set<String> folders = new TreeSet<>(work.folders());
        if (work.scans() && !table.partitions().isEmpty()) {
            findPartitions("", List.copyOf(table.partitions().keySet()), registered.partitionFolders(), folders);
        }
        registered.addPartitions(List.copyOf(folders));
    }

    private void findPartitions(String path, List<String> levels, Set<String> known, Set<String> found)
            throws IOException {
        for (Folder.Entry entry : known.contains(path) ? List.<Folder.Entry>of() : folder.list(path)) {
            if (levels.isEmpty() && !entry.isFolder() && !FoundFile.isHidden(entry.name())) {
                found.add(path);
            } else if (!levels.isEmpty() && entry.isFolder() && entry.name().startsWith(levels.get(0) + "=")) {
                findPartitions(path + entry.name() + "/", levels.subList(1, levels.size()), known, found);
            }
        }
    }

    private synchronized void succeeded() {
        problem = null;
    }

    private synchronized void failed(Exception failure, Duration pause) {
        String described = "Cannot register " + metastore.database() + "." + metastore.table() + " in the metastore. "
                + Failures.describe(failure);
        if (!described.equals(problem)) {
            LOG.warn("{}", described);
        }
        problem = described;
        wantsScan = true;
        notifyAll();
        Deadline deadline = Deadline.after(pause);
        try {
            while (!isClosed && !deadline.hasPassed()) {
                deadline.waitOn(this);
            }
        } catch (InterruptedException e) {
            isClosed = true;
        }
    }
}
