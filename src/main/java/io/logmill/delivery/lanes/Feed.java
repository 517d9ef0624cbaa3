package io.logmill.delivery.lanes;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The messages that one source has for one lane. The lane calls the feed from one thread at a time, and the source wakes the lane. */
public interface Feed {
    /** Returns the messages that follow the cursors' positions, or null if there are none yet. The batch is valid until the next call. */
    @Nullable
    MessageBatch next() throws IOException;

    /** Called after the lane has taken a batch of this feed. */
    default void progressed() {}

    /** Called after the lane has claimed, committed, released or failed. */
    void cursorsChanged();

    void close();
}
