package io.logmill.api;

import java.util.Map;

/** A parser that a plug-in offers, as {@code parser: {type: NAME}}. */
public interface ParserFactory {
    String name();

    /**
     * Makes the parser for a pipeline's {@code options}.
     *
     * @throws IllegalArgumentException with the remedy as its message, which fails the pipeline's load
     */
    Parser create(Map<String, String> options);
}
