package io.logmill.delivery;

import io.logmill.config.PipelineDefinition;
import io.logmill.pipeline.Deadline;
import org.jspecify.annotations.Nullable;

/** A source that pulls its own streams into a route. */
public interface StreamSource {
    /** Starts a source for some topics. */
    interface Factory {
        StreamSource start(Route route, PipelineDefinition.Kafka topics);

        /** A buffer that sends requests to one of those topics. It connects when first used. */
        RequestBuffer openBuffer(Route route, String topic, IdempotencyKeys keys);
    }

    /** Returns once all that the source could read at the call is visible in the sinks. */
    void flush(Deadline deadline) throws RefusedException;

    /** Why it is not reading, or null if it is. */
    @Nullable
    String problem();

    /** False once it has died or was stopped. */
    boolean isRunning();

    /** Commits what is open, and stops. */
    void stop();
}
