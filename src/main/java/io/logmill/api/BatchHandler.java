package io.logmill.api;

import java.io.IOException;

/** Takes batches as they are made, so that a large input never has to be in memory at once. */
public interface BatchHandler<T> {
    void accept(T batch) throws IOException;
}
