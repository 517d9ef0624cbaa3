package io.logmill.delivery.lanes;

import io.logmill.delivery.Sink;
import java.io.IOException;

/** A stream as its source describes it. Any thread may call it. */
public interface SourceStream {
    String name();

    /** How many messages lie at or after the position. */
    long lag(long position);

    /**
     * Whether this instance was confirmed as the stream's owner after {@code failedAtNanos}. A lane that has failed asks this
     * before it claims the stream again, because it might otherwise fence the rightful owner.
     */
    default boolean isOwnedSince(long failedAtNanos) {
        return true;
    }

    /** Does the work in a sink that must come before each claim of the stream. */
    default void prepare(Sink sink) throws IOException {}
}
