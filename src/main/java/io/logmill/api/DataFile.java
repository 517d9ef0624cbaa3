package io.logmill.api;

import io.logmill.row.Schema;
import java.nio.channels.SeekableByteChannel;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file of a table, open for reading.
 *
 * @param partition the values from the file's {@code name=value} folders, by lower-case name; an empty value stands for NULL
 * @param schema the table's columns, partitions included, if the caller knows them
 */
public record DataFile(
        SeekableByteChannel channel,
        String name,
        Map<String, Optional<String>> partition,
        @Nullable Schema schema) {}
