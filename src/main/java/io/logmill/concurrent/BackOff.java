package io.logmill.concurrent;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Gives the pauses between attempts, which double after each failure up to a limit. Only one thread at a time may use it. */
public final class BackOff {
    private final Duration first;
    private final Duration longest;
    private Duration next;

    public BackOff(Duration first, Duration longest) {
        this.first = first;
        this.longest = longest;
        this.next = first;
    }

    /** Notes a failure, and returns when to try again. */
    public Deadline failed() {
        Deadline retry = Deadline.after(next);
        next = Collections.min(List.of(next.multipliedBy(2), longest));
        return retry;
    }

    public void succeeded() {
        next = first;
    }
}
