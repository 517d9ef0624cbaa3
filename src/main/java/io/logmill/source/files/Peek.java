package io.logmill.source.files;

import io.logmill.api.BatchHandler;
import java.io.IOException;

/** Stops a reader that would go on to the end of its file. */
final class Peek {
    private Peek() {}

    interface Reading<T> {
        void into(BatchHandler<T> handler) throws IOException;
    }

    interface Look<T> {
        boolean isEnough(T batch) throws IOException;
    }

    private static final class EnoughException extends IOException {
        private static final long serialVersionUID = 1;
    }

    static <T> void until(Reading<T> reading, Look<T> look) throws IOException {
        try {
            reading.into(batch -> {
                if (look.isEnough(batch)) {
                    throw new EnoughException();
                }
            });
        } catch (EnoughException expected) {
            // It is how the reader is left.
        }
    }
}
