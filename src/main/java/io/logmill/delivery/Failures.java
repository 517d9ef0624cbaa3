package io.logmill.delivery;

import io.logmill.config.yaml.EnvironmentValues;
import io.logmill.row.Excerpt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Describes failures in words for an operator. */
public final class Failures {
    private static final int MAX_CHARACTERS = 600;

    private static final Pattern CLASS_NAME = Pattern.compile("\\b(?:[a-z]\\w*\\.)*([A-Z]\\w*?)(?:Exception|Error)\\b");

    private Failures() {}

    /** Puts words in place of the class names in a description, as "unknown host error" for UnknownHostException. */
    public static String inWords(String description) {
        return CLASS_NAME
                .matcher(description)
                .replaceAll(name ->
                        name.group(1).replaceAll("(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT) + " error");
    }

    /** Describes a failure in one line. The exception's class is named unless Logmill wrote the message itself. */
    public static String describe(Throwable failure) {
        return describe(failure, UnaryOperator.identity());
    }

    /**
     * Describes a failure with its secrets hidden. The censor runs before the message is shortened, so that no part of a secret
     * is left.
     */
    public static String describe(Throwable failure, UnaryOperator<String> censor) {
        boolean wrapper = failure instanceof ExecutionException || failure instanceof UncheckedIOException;
        if (wrapper && failure.getCause() != null) {
            return describe(failure.getCause(), censor);
        }
        Class<?> type = failure.getClass();
        boolean ours = type == IOException.class || type.getName().startsWith("io.logmill.");
        String message = censor.apply(EnvironmentValues.hide(Objects.toString(failure.getMessage(), "")))
                .lines()
                .findFirst()
                .orElse("");
        return Excerpt.of(ours ? message : type.getSimpleName() + ": " + message, MAX_CHARACTERS);
    }
}
