package io.logmill.delivery;

import java.io.IOException;
import java.util.Map;
import java.util.Set;

/**
 * The positions that a sink had committed at one moment, read without claiming any stream. The files of that commit may not be
 * visible yet.
 */
public interface Positions {
    /** The streams that the sink knows of. */
    Set<String> streams();

    /** Whether the stream's position is stored in the commit log, where every commit repeats it until a writer forgets the stream. */
    boolean isInCommits(String stream);

    /** Returns the stream's committed position, or 0 for an unknown stream. */
    long of(String stream) throws IOException;

    static Positions inCommits(Map<String, Long> positions) {
        return new Positions() {
            @Override
            public Set<String> streams() {
                return positions.keySet();
            }

            @Override
            public boolean isInCommits(String stream) {
                return positions.containsKey(stream);
            }

            @Override
            public long of(String stream) {
                return positions.getOrDefault(stream, 0L);
            }
        };
    }
}
