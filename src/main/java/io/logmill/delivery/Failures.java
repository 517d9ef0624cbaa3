package io.logmill.delivery;

import io.logmill.row.Excerpt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;

/** Words a failure for an operator. */
public final class Failures {
    private static final int MAX_CHARACTERS = 600;

    private Failures() {}

    /** One line. The class is named unless the message is one of our own sentences. */
    public static String describe(Throwable failure) {
        boolean wrapper = failure instanceof ExecutionException || failure instanceof UncheckedIOException;
        if (wrapper && failure.getCause() != null) {
            return describe(failure.getCause());
        }
        Class<?> type = failure.getClass();
        boolean ours = type == IOException.class || type.getName().startsWith("io.logmill.");
        String message =
                Objects.toString(failure.getMessage(), "").lines().findFirst().orElse("");
        return Excerpt.of(ours ? message : type.getSimpleName() + ": " + message, MAX_CHARACTERS);
    }
}
