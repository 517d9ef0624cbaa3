package io.logmill.api;

import java.util.Map;

/** A file format that a plug-in offers, as {@code format: NAME}. */
public interface FormatFactory {
    String name();

    /**
     * Makes the format for a sink's {@code options}. It gets none for a file that no sink describes.
     *
     * @throws IllegalArgumentException with the remedy as its message, which fails the pipeline's load
     */
    FileFormat create(Map<String, String> options);
}
