package io.logmill.runtime.kafka;

import io.logmill.concurrent.Deadline;
import io.logmill.config.PipelineDefinition;
import io.logmill.delivery.Failures;
import io.logmill.delivery.lanes.Destination;
import io.logmill.intake.RefusedException;
import io.logmill.runtime.assembly.Resources;
import io.logmill.source.StreamSource;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps reading the topics that used to be a pipeline's buffer, until they are empty. The data folder lists the topics that this
 * instance has used, and the consumer group reveals those of other instances.
 */
public final class FormerBuffers {
    private static final Logger LOG = LoggerFactory.getLogger(FormerBuffers.class);
    private static final Duration WHILE_DRAINING = Duration.ofSeconds(3);

    /** Checks go on even while idle, because an instance that still runs the earlier file may leave requests behind at any time. */
    private static final Duration WHILE_IDLE = Duration.ofSeconds(30);

    /**
     * A topic counts as deleted only after it has been missing this long, because a broker that has just started briefly reports
     * no topics.
     */
    private static final Duration MISSING_UNTIL_DELETED = Duration.ofMinutes(1);

    private final Destination destination;
    private final Resources resources;
    private final String name;
    private final PipelineDefinition.@Nullable Kafka kafka;
    private final KnownBuffers known;
    private final Map<String, KafkaSupervisor> readers = new ConcurrentHashMap<>();

    /**
     * The consumer groups to check. If the pipeline file does not use Kafka, a group is dropped once it has neither backlog nor
     * members.
     */
    private final Set<String> groups = ConcurrentHashMap.newKeySet();

    private final Map<String, Deadline> deletedAt = new ConcurrentHashMap<>();
    private final CompletableFuture<Void> firstCheck = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private CompletableFuture<Void> check = firstCheck;
    private volatile Deadline nextCheck = Deadline.after(Duration.ZERO);
    private volatile @Nullable String problem;

    /** Whether a former buffer may hold requests that no reader has been started for. */
    private volatile boolean isUnchecked = true;

    private volatile boolean stoppedWhileReading;
    private volatile boolean isBufferNoted;
    private volatile boolean stopped;

    public FormerBuffers(Destination destination, Resources resources) {
        this.destination = destination;
        this.resources = resources;
        this.name = destination.pipeline().name();
        this.kafka = destination.pipeline().definition().kafka();
        this.known = new KnownBuffers(resources.dataFolder(), name);
    }

    /** Records the current buffer topic before its first request, so that later versions of the pipeline can find it. */
    public void beforeRequest() {
        if (!isBufferNoted) {
            noteBuffer();
        }
    }

    private void noteBuffer() {
        try {
            if (kafka != null && kafka.bufferTopic() != null) {
                known.add(kafka.bufferTopic(), kafka.group());
            }
        } catch (IOException e) {
            // The requests are safe in Kafka, and the group knows the topic too.
            LOG.warn("Pipeline {}: cannot note its buffer topic in the data folder: {}", name, Failures.describe(e));
        }
        isBufferNoted = true;
    }

    /** Called once the earlier version has stopped, and so has stored its last request. */
    public void start() {
        noteBuffer();
        if (kafka != null) {
            groups.add(kafka.group());
        } else if (resources.kafka().hasAddress()) {
            groups.add(PipelineDefinition.Kafka.defaultGroup(name));
        }
        check = checkAside();
    }

    /** Returns whether this method must be called again. */
    public boolean maintain() {
        boolean isChecking = !check.isDone();
        boolean hasMoreToAsk = !groups.isEmpty() || problem != null;
        if (!isChecking && hasMoreToAsk && nextCheck.hasPassed()) {
            check = checkAside();
        }
        readers.values().forEach(KafkaSupervisor::ensureRunning);
        return isChecking || hasMoreToAsk || !readers.isEmpty();
    }

    /** Runs the check in the background, so that a reload does not wait for a Kafka cluster that is down. */
    private CompletableFuture<Void> checkAside() {
        return CompletableFuture.runAsync(this::checkGroups, resources.threads().upkeep());
    }

    private void checkGroups() {
        String found = null;
        try {
            Map<String, String> former = readFormer();
            groups.addAll(former.values());
            isUnchecked = !former.isEmpty() && !firstCheck.isDone();
            for (String group : List.copyOf(groups)) {
                Set<String> buffers = former.keySet().stream()
                        .filter(topic -> group.equals(former.get(topic)))
                        .collect(Collectors.toSet());
                Set<String> ignored = new HashSet<>(former.keySet());
                ignored.removeAll(buffers);
                ignored.addAll(kafka == null ? List.of() : kafka.topics());
                try {
                    follow(group, buffers, resources.kafka().findBacklog(name, group, buffers, ignored));
                } catch (IOException e) {
                    LOG.debug("Pipeline {}: cannot ask the group {} for former buffers", name, group, e);
                    if (!buffers.isEmpty()) {
                        found = "Requests may wait in the former buffer topic " + String.join(", ", buffers) + ": "
                                + Failures.describe(e);
                    }
                }
            }
        } catch (IOException | RuntimeException e) {
            found = "Cannot tell which topics were its buffer: " + Failures.describe(e);
        }
        if (found != null && problem == null) {
            LOG.warn("Pipeline {}: {}", name, found);
        }
        problem = found;
        isUnchecked = false;
        firstCheck.complete(null);
        nextCheck =
                Deadline.after(found == null && readers.isEmpty() && deletedAt.isEmpty() ? WHILE_IDLE : WHILE_DRAINING);
    }

    /**
     * Returns the consumer group of each former buffer. A topic that is now listed under {@code topics} is read anyway, so it is
     * forgotten.
     */
    private synchronized Map<String, String> readFormer() throws IOException {
        Map<String, String> former = new HashMap<>(known.read());
        if (kafka != null && !stopped) {
            for (String topic : kafka.topics()) {
                if (former.remove(topic) != null && !topic.equals(kafka.bufferTopic())) {
                    known.remove(topic);
                }
            }
        }
        return former;
    }

    private synchronized void follow(String group, Set<String> buffers, StreamSource.Backlog backlog)
            throws IOException {
        if (stopped) {
            return;
        }
        boolean isInDoubt = false;
        for (String topic : buffers) {
            if (!backlog.missing().contains(topic)) {
                deletedAt.remove(topic);
            } else if (!deletedAt
                    .computeIfAbsent(topic, missing -> Deadline.after(MISSING_UNTIL_DELETED))
                    .hasPassed()) {
                isInDoubt = true;
                continue;
            }
            if (!backlog.topics().contains(topic)) {
                deletedAt.remove(topic);
                LOG.info("Pipeline {}: no request is left in the former buffer topic {}", name, topic);
                stopReading(topic);
                known.remove(topic);
            }
        }
        for (String topic : backlog.topics()) {
            if (!readers.containsKey(topic)) {
                startReading(topic, group);
            }
        }
        boolean isOwn = kafka != null && group.equals(kafka.group());
        if (!isOwn && !isInDoubt && backlog.topics().isEmpty() && !backlog.groupHasMembers()) {
            groups.remove(group);
        }
    }

    private void startReading(String topic, String group) throws IOException {
        if (!resources.kafkaClaims().claimFormerBuffer(name, topic)) {
            LOG.warn(
                    "Pipeline {}: its former buffer topic {} is not empty, but now belongs to another pipeline, "
                            + "which gets the requests in it.",
                    name,
                    topic);
            known.remove(topic);
            return;
        }
        LOG.info("Pipeline {}: the former buffer topic {} is read until it is empty", name, topic);
        PipelineDefinition.Kafka definition = PipelineDefinition.Kafka.ofFormerBuffer(topic, group);
        readers.put(topic, new KafkaSupervisor(() -> resources.startKafka(destination, definition)));
        known.add(topic, group);
    }

    private void stopReading(String topic) {
        KafkaSupervisor reader = readers.remove(topic);
        if (reader != null) {
            reader.stop();
        }
        resources.kafkaClaims().releaseFormerBuffer(name, topic);
    }

    public void flush(Deadline deadline) throws RefusedException {
        // Later checks of an idle pipeline are not worth waiting for, least of all while Kafka is down.
        deadline.await(CompletableFuture.anyOf(firstCheck, ended));
        if (isUnchecked) {
            throw RefusedException.unavailable("Kafka has not told yet whether a former buffer topic is empty.");
        }
        for (Map.Entry<String, KafkaSupervisor> reader : readers.entrySet()) {
            try {
                reader.getValue().requestFlush(deadline).await(deadline);
            } catch (RefusedException e) {
                // A reader that has been removed was stopped because its topic is empty, which is not a failure.
                if (readers.containsKey(reader.getKey())) {
                    throw e;
                }
            }
        }
        String unknown = stoppedWhileReading ? "The pipeline has stopped." : problem;
        if (unknown != null) {
            throw RefusedException.unavailable(unknown);
        }
    }

    @Nullable
    public String problem() {
        return readers.values().stream()
                .map(KafkaSupervisor::problem)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(problem);
    }

    public synchronized void stop() {
        stopped = true;
        stoppedWhileReading = !readers.isEmpty() || isUnchecked;
        List.copyOf(readers.keySet()).forEach(this::stopReading);
        ended.complete(null);
    }
}
