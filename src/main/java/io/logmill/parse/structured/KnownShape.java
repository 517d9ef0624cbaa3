package io.logmill.parse.structured;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The text of an earlier record with its values left out. A later record with the same text around its values has the same keys,
 * so it is read without looking the keys up.
 */
final class KnownShape {
    /** The place of the path for a value that no path asks for. */
    static final int UNREAD = -1;

    final Blank[] blanks;

    /** What follows the last value. */
    final KnownText ending;

    /** A value that no path looks into, as it lies in a record. */
    record Leaf(int start, int end, int depth) {}

    /** The place of a value, with the text that leads up to it. */
    record Blank(KnownText before, int depth, int path) {}

    private KnownShape(Blank[] blanks, KnownText ending) {
        this.blanks = blanks;
        this.ending = ending;
    }

    /** Returns null unless each path that was found in the record has a leaf to itself. */
    static @Nullable KnownShape of(byte[] text, int start, int end, List<Leaf> leaves, PathFinder found) {
        Map<Integer, Integer> pathByStart = new HashMap<>();
        for (int path = 0; path < found.pathCount(); path++) {
            if (found.has(path) && pathByStart.put(found.start(path), path) != null) {
                return null;
            }
        }
        List<Blank> blanks = new ArrayList<>();
        int at = start;
        for (Leaf leaf : leaves) {
            int path = Objects.requireNonNullElse(pathByStart.remove(leaf.start()), UNREAD);
            blanks.add(new Blank(new KnownText(text, at, leaf.start()), leaf.depth(), path));
            at = leaf.end();
        }
        return blanks.isEmpty() || !pathByStart.isEmpty()
                ? null
                : new KnownShape(blanks.toArray(Blank[]::new), new KnownText(text, at, end));
    }
}
