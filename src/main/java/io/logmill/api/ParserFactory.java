package io.logmill.api;

import java.util.Map;

/** A parser that a plug-in offers, as {@code parser: {type: NAME}}. */
public interface ParserFactory {
    String name();

    /**
     * Makes the parser from a pipeline's {@code options}.
     *
     * @throws IllegalArgumentException if the options are wrong. The message should say what to do, and the pipeline fails to
     *     load
     */
    Parser create(Map<String, String> options);
}
