package io.logmill.regex;

/**
 * Finds the places where {@code java.util.regex} can report what a group captured in an attempt that failed. Such results depend
 * on every step that the JDK takes, so those patterns are left to the JDK.
 */
final class CaptureRules {
    private CaptureRules() {}

    /** Throws {@link UnsupportedPatternException} if the pattern has such a place. */
    static void check(Node pattern) {
        check(pattern, false, false, false);
    }

    private static void check(Node node, boolean optional, boolean repeated, boolean atomic) {
        if (node instanceof Node.Look && captures(node)) {
            throw new UnsupportedPatternException("a capturing group inside a look-around");
        }
        if (node instanceof Node.Group && optional && atomic) {
            throw new UnsupportedPatternException(
                    "an optional or repeated capturing group inside an atomic group or a possessive repeat");
        }
        boolean loops = node instanceof Node.Repeat repeat && !(repeat.min() == 0 && repeat.max() == 1);
        if (loops && node instanceof Node.Repeat repeat && hasFixedLength(repeat.body()) && captures(repeat.body())) {
            boolean plain = !repeated
                    && repeat.body() instanceof Node.Group group
                    && !captures(group.body())
                    && !group.mayBeEmpty();
            if (!plain) {
                throw new UnsupportedPatternException("nested groups that repeat a capture of fixed length");
            }
        }
        for (Node child : node.children()) {
            check(
                    child,
                    optional || node instanceof Node.Choice || node instanceof Node.Repeat,
                    repeated || loops,
                    atomic
                            || node instanceof Node.Atomic
                            || (node instanceof Node.Repeat repeat && repeat.appetite() == Node.Appetite.POSSESSIVE));
        }
    }

    private static boolean captures(Node node) {
        return node instanceof Node.Group || node.children().stream().anyMatch(CaptureRules::captures);
    }

    private static boolean hasFixedLength(Node node) {
        if (node instanceof Node.Choice || (node instanceof Node.Repeat repeat && repeat.min() != repeat.max())) {
            return false;
        }
        return node instanceof Node.Look || node.children().stream().allMatch(CaptureRules::hasFixedLength);
    }
}
