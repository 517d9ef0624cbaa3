package io.logmill.runtime.kafka;

import io.logmill.delivery.Failures;
import io.logmill.runtime.assembly.Resources;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns of the requests that a removed pipeline has left in its Kafka buffers. */
public final class StrandedRequests {
    private static final Logger LOG = LoggerFactory.getLogger(StrandedRequests.class);

    private StrandedRequests() {}

    /** Checks Kafka in the background once the pipeline has stopped. The caller does not wait, because Kafka may be down. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a warning.
    public static void warnAfter(CompletableFuture<?> stopped, String pipeline, Resources resources) {
        stopped.thenRunAsync(
                () -> warn(pipeline, resources), resources.threads().upkeep());
    }

    private static void warn(String pipeline, Resources resources) {
        KnownBuffers known = new KnownBuffers(resources.dataFolder(), pipeline);
        try {
            for (Map.Entry<String, String> buffer : known.read().entrySet()) {
                String topic = buffer.getKey();
                if (resources
                        .kafka()
                        .findBacklog(pipeline, buffer.getValue(), Set.of(topic), List.of())
                        .topics()
                        .contains(topic)) {
                    LOG.warn(
                            "The buffer topic {} of the removed pipeline {} still holds requests. Put its file back to deliver them.",
                            topic,
                            pipeline);
                }
            }
        } catch (IOException e) {
            LOG.warn(
                    "The removed pipeline {} may have left requests in its buffer topic: {}",
                    pipeline,
                    Failures.describe(e));
        }
    }
}
