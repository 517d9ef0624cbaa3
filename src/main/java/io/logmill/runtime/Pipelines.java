package io.logmill.runtime;

import static java.util.Objects.requireNonNull;

import io.logmill.concurrent.Daemons;
import io.logmill.concurrent.Deadline;
import io.logmill.config.PipelineLoader;
import io.logmill.config.yaml.ConfigException;
import io.logmill.delivery.Failures;
import io.logmill.intake.Intake;
import io.logmill.intake.RefusedException;
import io.logmill.intake.spool.Spool;
import io.logmill.row.Excerpt;
import io.logmill.runtime.assembly.Resources;
import io.logmill.runtime.kafka.KnownBuffers;
import io.logmill.runtime.kafka.StrandedRequests;
import io.logmill.runtime.reload.PipelineFile;
import io.logmill.runtime.reload.PipelineFiles;
import io.logmill.runtime.status.PipelineStatus;
import io.logmill.storage.Folder;
import io.logmill.storage.LocalFolder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All the pipelines of a service, kept in step with their files. */
public final class Pipelines implements Intake.Directory, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pipelines.class);
    private static final Duration SCAN_PAUSE = Duration.ofMillis(400);
    private static final Duration BETWEEN_READINGS = Duration.ofSeconds(1);

    /**
     * A pipeline outlasts its file by this long. Some editors and deployments delete a file before they write it, and shippers
     * drop a batch on 404.
     */
    private static final Duration REMOVAL_DELAY = Duration.ofSeconds(5);

    private final PipelineFiles files;
    private final Resources resources;
    private final DataFolderLock lock;
    private final Map<String, PipelineHost> hosts = new ConcurrentSkipListMap<>();
    private final Map<String, Deadline> removeAt = new HashMap<>();
    private final Map<String, CompletableFuture<Void>> stopping = new HashMap<>();
    private Map<String, PipelineFile> lastScan;
    private final ScheduledExecutorService scanner =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("pipeline-files"));
    private volatile @Nullable String folderProblem;
    private Deadline nextReadings = Deadline.after(Duration.ZERO);
    private boolean closed;

    /** Loads every pipeline, and throws {@link ConfigException} if one is wrong. Nothing runs until {@link #start}. */
    public Pipelines(PipelineFiles files, Resources resources) throws IOException {
        this.files = files;
        this.resources = resources;
        this.lastScan = files.read();
        // Mistakes in the files are found before anything is written.
        lastScan.values().forEach(file -> file.load(resources.plugins()));
        this.lock = new DataFolderLock(resources.dataFolder());
        try {
            for (Map.Entry<String, PipelineFile> file : lastScan.entrySet()) {
                add(file.getKey(), file.getValue()).reloader().loadFirst();
            }
            warnOfUnused();
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private PipelineHost add(String name, PipelineFile file) throws IOException {
        PipelineHost host = new PipelineHost(name, file, resources);
        hosts.put(name, host);
        return host;
    }

    private void warnOfUnused() throws IOException {
        if (hosts.isEmpty()) {
            LOG.warn("There is no pipeline: the pipelines folder holds no NAME.yaml");
        }
        for (Folder.Entry spool : new LocalFolder(resources.spoolsFolder()).list("")) {
            if (spool.isFolder()
                    && !hosts.containsKey(spool.name())
                    && Spool.holdsRequests(resources.spoolsFolder().resolve(spool.name()))) {
                LOG.warn(
                        "The spool of the removed pipeline {} still holds requests. Put its file back to deliver them.",
                        spool.name());
            }
        }
        KnownBuffers.pipelines(resources.dataFolder()).stream()
                .filter(name -> !hosts.containsKey(name))
                .forEach(name -> StrandedRequests.warnAfter(CompletableFuture.completedFuture(null), name, resources));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task throws nothing, and ends with the executor.
    public synchronized void start() {
        hosts.values().forEach(PipelineHost::start);
        scanner.scheduleWithFixedDelay(this::tick, 0, SCAN_PAUSE.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void tick() {
        try {
            if (nextReadings.hasPassed()) {
                nextReadings = Deadline.after(BETWEEN_READINGS);
                hosts.values().forEach(PipelineHost::takeReadings);
            }
            scan();
        } catch (RuntimeException | Error e) {
            LOG.error("Looking for changed pipelines failed, and will be tried again", e);
        }
    }

    private synchronized void scan() {
        if (closed) {
            return;
        }
        List<String> problems = new ArrayList<>();
        try {
            Map<String, PipelineFile> found = files.read();
            Map<String, PipelineFile> before = lastScan;
            lastScan = found;

            stopping.values().removeIf(CompletableFuture::isDone);
            removeAbsent(found.keySet());
            for (Map.Entry<String, PipelineFile> file : found.entrySet()) {
                // The file is the same in two scans, so it is not half written.
                if (file.getValue().equals(before.get(file.getKey()))) {
                    try {
                        apply(file.getKey(), file.getValue());
                    } catch (ConfigException | IOException e) {
                        problems.add(Failures.describe(e));
                    }
                }
            }
        } catch (ConfigException e) {
            problems.add(Failures.describe(e));
        }
        String problem = problems.isEmpty() ? null : String.join("\n", problems);
        if (problem != null && !problem.equals(folderProblem)) {
            LOG.error("Cannot reload the pipelines: {}", problem);
        }
        folderProblem = problem;
    }

    private void apply(String name, PipelineFile file) throws IOException {
        PipelineHost host = hosts.get(name);
        if (host != null) {
            host.offer(file);
        } else if (!PipelineLoader.isValidName(name)) {
            file.load(resources.plugins());
        } else if (!stopping.containsKey(name)) {
            add(name, file).start();
        }
    }

    private void removeAbsent(Set<String> present) {
        removeAt.keySet().removeAll(present);
        for (String name : List.copyOf(hosts.keySet())) {
            if (!present.contains(name)
                    && removeAt.computeIfAbsent(name, absent -> Deadline.after(REMOVAL_DELAY))
                            .hasPassed()) {
                LOG.info("Pipeline {} stops, because its file is gone", name);
                stop(name);
                StrandedRequests.warnAfter(requireNonNull(stopping.get(name)), name, resources);
            }
        }
    }

    /** Stops a pipeline on a thread of its own, so that a dead sink does not use up the time that other pipelines have to commit. */
    private void stop(String name) {
        PipelineHost host = requireNonNull(hosts.remove(name));
        stopping.put(name, CompletableFuture.runAsync(host::close, task -> new Thread(task, "stop-" + name).start()));
    }

    PipelineFiles files() {
        return files;
    }

    public Optional<PipelineHost> findIfRunning(String pipeline) {
        return Optional.ofNullable(hosts.get(pipeline));
    }

    /** Starts to apply a file that is known to be whole, without waiting for a second scan to confirm it. */
    synchronized Optional<PipelineHost> applyNow(String name, PipelineFile file) throws IOException {
        if (!closed) {
            apply(name, file);
        }
        return findIfRunning(name);
    }

    @Override
    public PipelineHost find(String pipeline) throws RefusedException {
        PipelineHost host = hosts.get(pipeline);
        if (host == null) {
            throw new RefusedException(
                    RefusedException.Kind.UNKNOWN,
                    "There is no pipeline " + Excerpt.quote(pipeline) + ". The pipelines are: "
                            + String.join(", ", hosts.keySet()) + ".");
        }
        return host;
    }

    public List<PipelineStatus> statuses() {
        return hosts.values().stream().map(PipelineHost::status).toList();
    }

    /** Why changes to the pipeline files are not being picked up, or null. */
    public @Nullable String folderProblem() {
        return folderProblem;
    }

    @Override
    public synchronized void close() {
        closed = true;
        scanner.shutdown();
        List.copyOf(hosts.keySet()).forEach(this::stop);
        stopping.values().forEach(CompletableFuture::join);
        lock.close();
    }
}
