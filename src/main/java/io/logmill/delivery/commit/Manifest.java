package io.logmill.delivery.commit;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One state of a shared log. Everything below a stream's position is in the sink once the renames are done.
 *
 * @param claims for each live claim, the positions of the streams that it owns
 * @param released the positions of the streams that nobody owns
 */
public record Manifest(Map<String, Map<String, Long>> claims, Map<String, Long> released, List<Rename> renames) {
    static final int FORMAT = 2;
    public static final Manifest EMPTY = new Manifest(Map.of(), Map.of(), List.of());

    public Map<String, Long> positions() {
        Map<String, Long> positions = new HashMap<>(released);
        claims.values().forEach(positions::putAll);
        return positions;
    }

    /** Gives streams to a claim. Any other claim that had one of them ends entirely, because its open files mix rows of all its streams. */
    Manifest claiming(String claim, Map<String, Long> streams) {
        Map<String, Map<String, Long>> live = new TreeMap<>();
        Map<String, Long> unowned = new TreeMap<>(released);
        claims.forEach((other, owned) -> {
            if (other.equals(claim) || Collections.disjoint(streams.keySet(), owned.keySet())) {
                live.put(other, owned);
            } else {
                unowned.putAll(owned);
            }
        });
        streams.keySet().forEach(unowned::remove);
        return new Manifest(live, unowned, List.of()).moving(claim, streams, List.of());
    }

    Manifest moving(String claim, Map<String, Long> positions, List<Rename> newRenames) {
        Map<String, Long> owned = new TreeMap<>(claims.getOrDefault(claim, Map.of()));
        owned.putAll(positions);
        Map<String, Map<String, Long>> live = new TreeMap<>(claims);
        live.put(claim, owned);
        return new Manifest(live, released, newRenames);
    }

    /** Adds earlier renames that are still to be done, either by their writer or by another writer that sees the same disk. */
    Manifest carrying(List<Rename> earlier) {
        return new Manifest(
                claims,
                released,
                Stream.concat(earlier.stream(), renames.stream()).toList());
    }

    /** Removes streams from a claim. The claim ends if it has no streams left. */
    Manifest releasing(String claim, Collection<String> streams, boolean keepsPositions) {
        Map<String, Long> owned = new TreeMap<>(claims.getOrDefault(claim, Map.of()));
        Map<String, Long> unowned = new TreeMap<>(released);
        for (String stream : streams) {
            Long position = owned.remove(stream);
            if (keepsPositions && position != null && position > 0) {
                unowned.put(stream, position);
            }
        }
        Map<String, Map<String, Long>> live = new TreeMap<>(claims);
        live.compute(claim, (same, before) -> owned.isEmpty() ? null : owned);
        return new Manifest(live, unowned, List.of());
    }
}
