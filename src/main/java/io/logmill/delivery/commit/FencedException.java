package io.logmill.delivery.commit;

import java.io.IOException;

/** Another owner has taken over the stream. This one must drop its open work and touch nothing. */
public final class FencedException extends IOException {
    private static final long serialVersionUID = 1;

    FencedException(String stream) {
        super("Another writer has taken over " + stream);
    }
}
