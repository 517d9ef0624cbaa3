package io.logmill.intake;

import io.logmill.pipeline.Tally;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A request that was refused whole, so that nothing of it was stored. The message is for its sender. */
public final class RefusedException extends IOException {
    private static final long serialVersionUID = 1;

    public enum Kind {
        /** The request cannot be read. */
        MALFORMED,
        /** The request names something that does not exist. */
        UNKNOWN,
        /** No caller may do this. */
        FORBIDDEN,
        /** The place that the request would write to is read-only. */
        READ_ONLY,
        /** The request does not say which version it replaces. */
        NEEDS_VERSION,
        /** The version that the request replaces is no longer the latest. */
        OUTDATED,
        TOO_LARGE,
        UNSUPPORTED,
        /** The request was read, but the pipeline refuses its content. */
        UNACCEPTABLE,
        /** The trouble will pass: the same request should be sent again. */
        UNAVAILABLE
    }

    private final Kind kind;
    private final transient @Nullable Tally tally;

    public RefusedException(Kind kind, String message) {
        this(kind, message, null);
    }

    public RefusedException(Kind kind, String message, @Nullable Tally tally) {
        super(message);
        this.kind = kind;
        this.tally = tally;
    }

    public static RefusedException malformed(String message) {
        return new RefusedException(Kind.MALFORMED, message);
    }

    public static RefusedException unavailable(String message) {
        return new RefusedException(Kind.UNAVAILABLE, message);
    }

    public Kind kind() {
        return kind;
    }

    /** The counts and problems from parsing if they are the reason for the refusal, or else null. */
    public @Nullable Tally tally() {
        return tally;
    }
}
