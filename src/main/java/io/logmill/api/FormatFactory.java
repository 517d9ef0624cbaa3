package io.logmill.api;

import java.util.Map;

/** A file format that a plug-in offers, as {@code format: NAME}. */
public interface FormatFactory {
    String name();

    /**
     * Makes the format from a sink's {@code options}. The options are empty when a file is read that no sink describes.
     *
     * @throws IllegalArgumentException if the options are wrong. The message should say what to do, and the pipeline fails to
     *     load
     */
    FileFormat create(Map<String, String> options);
}
