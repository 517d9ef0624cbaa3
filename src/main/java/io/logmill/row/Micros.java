package io.logmill.row;

import java.time.Instant;

/** Microseconds since 1970 in UTC, the form of every timestamp. */
public final class Micros {
    public static final long PER_SECOND = 1_000_000L;
    public static final long PER_DAY = 86_400 * PER_SECOND;

    private Micros() {}

    /** Digits past the microsecond are cut, never rounded, so that a time stays in its day. */
    public static long of(Instant instant) {
        return Math.addExact(Math.multiplyExact(instant.getEpochSecond(), PER_SECOND), instant.getNano() / 1_000);
    }

    public static Instant toInstant(long micros) {
        return Instant.ofEpochSecond(Math.floorDiv(micros, PER_SECOND), Math.floorMod(micros, PER_SECOND) * 1_000);
    }
}
