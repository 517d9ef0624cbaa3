package io.logmill.delivery;

import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One lane's view of a stream. Only that lane's thread calls it, except for {@link #lag}. */
public interface Feed extends AutoCloseable {
    /** What comes at or after the position, or null if nothing does within the time. It is valid until the next call. */
    @Nullable
    Delivery next(long position, Duration patience) throws IOException, InterruptedException;

    /** How many messages lie at or after the position. */
    long lag(long position);

    /**
     * Whether the stream is confirmed to be ours still, some time after {@code failedAtNanos}. A lane that failed
     * asks this before it takes over again, since it might otherwise fence the rightful owner.
     */
    default boolean isOwnedSince(long failedAtNanos) {
        return true;
    }

    /** Called after the lane has read on or committed. */
    default void progressed() {}

    @Override
    default void close() {}
}
