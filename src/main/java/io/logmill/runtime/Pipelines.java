package io.logmill.runtime;

import io.logmill.config.PipelineDefinition;
import io.logmill.delivery.Intake;
import io.logmill.delivery.RefusedException;
import io.logmill.row.Excerpt;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All the pipelines of a service. */
public final class Pipelines implements Intake.Directory, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pipelines.class);

    private final DataFolderLock lock;
    private final Map<String, PipelineHost> hosts = new ConcurrentSkipListMap<>();
    private final List<Periodic> tasks = new ArrayList<>();

    /** Loads every pipeline, and throws {@link ConfigException} if one is wrong. Nothing runs until {@link #start}. */
    public Pipelines(PipelineFiles files, Resources resources) throws IOException {
        List<PipelineDefinition> definitions = files.read().values().stream()
                .map(PipelineFiles.PipelineFile::load)
                .toList();
        this.lock = new DataFolderLock(resources.dataFolder());
        try {
            for (PipelineDefinition definition : definitions) {
                hosts.put(definition.name(), new PipelineHost(definition, resources));
            }
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
        if (hosts.isEmpty()) {
            LOG.warn("There is no pipeline: the pipelines folder holds no NAME.yaml");
        }
    }

    public void start() {
        hosts.forEach(
                (name, host) -> tasks.add(new Periodic("pipeline-" + name, Duration.ofSeconds(1), host::maintain)));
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

    /** Stops all pipelines at once, so that a dead sink does not use up the others' time to commit. */
    @Override
    public void close() {
        tasks.forEach(Periodic::close);
        List<CompletableFuture<Void>> closing = hosts.values().stream()
                .map(host -> CompletableFuture.runAsync(host::close, task -> new Thread(task, "pipeline-stop").start()))
                .toList();
        closing.forEach(CompletableFuture::join);
        hosts.clear();
        lock.close();
    }
}
