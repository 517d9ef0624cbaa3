package io.logmill.sink;

import io.logmill.concurrent.MemoryBudget;
import java.nio.file.Path;
import java.time.Clock;

/**
 * What all sinks of a process have in common.
 *
 * @param dataFolder holds the default table, and dead letters that have no other place
 */
public record SinkResources(Path dataFolder, MemoryBudget memory, Clock clock) {
    /** Returns the resources for a command, which has the process to itself. */
    public static SinkResources in(Path dataFolder) {
        return new SinkResources(dataFolder, MemoryBudget.ofHeap(), Clock.systemUTC());
    }
}
