package io.logmill.regex;

import java.util.SplittableRandom;

/** Seeded patterns and texts over a small alphabet, so that many of the texts match. */
final class RandomPatterns {
    private static final String[] CHARACTERS = {
        "a", "a", "a", "b", "b", "c", "A", "1", "2", " ", " ", "\"", "\\", "-", "_", "\n", "\r", "\t", "\0", "é", "É",
        "ß", "€", "\u2028", "\u0085", "\u0301", "😀"
    };
    private static final String[] LITERALS = {
        "a",
        "a",
        "a",
        "b",
        "b",
        "c",
        "ab",
        "abcab",
        "A",
        "1",
        "\\ ",
        "\"",
        "\\\\",
        "-",
        "\\n",
        "\\r",
        "\\x61",
        "\\0142",
        "é",
        "\\u20AC",
        "😀",
        "\\Qa-\\E"
    };
    private static final String[] CLASSES = {
        ".",
        ".",
        "\\d",
        "\\D",
        "\\s",
        "\\S",
        "\\w",
        "\\W",
        "[ab]",
        "[a-c1]",
        "[^a]",
        "[^\"]",
        "[^\"\\\\]",
        "[^\\sb]",
        "[^\\x00]",
        "[]a]",
        "[a-z&&[^b]]",
        "[aé]",
        "[^é]",
        "\\p{L}",
        "\\P{Lu}",
        "\\h",
        "\\v",
        "[\\s\\S]"
    };
    private static final String[] ANCHORS = {"^", "$", "\\b", "\\B", "\\A", "\\z", "\\Z"};
    private static final String[] BEHIND = {"a", "ab", "\\d", "\\S", "[^a]", "a|bc", "\\\\", "\\s"};
    private static final String[] COUNTS = {
        "*", "*", "+", "+", "?", "?", "{2}", "{1}", "{0}", "{0,1}", "{0,2}", "{1,3}", "{2,}"
    };
    private static final String[] APPETITES = {"", "", "", "?", "?", "+"};
    private static final String[] FLAGS = {"i", "s", "m", "d", "md", "iu", "U", "x", "-i"};

    private final SplittableRandom random;

    RandomPatterns(long seed) {
        this.random = new SplittableRandom(seed);
    }

    String pattern() {
        String flags = random.nextInt(5) == 0 ? "(?" + pick(FLAGS) + ")" : "";
        // Now and then one that is long enough to be spread over several generated methods.
        return flags + (random.nextInt(30) == 0 ? "(?:" + choice(2) + "){0,9}" + choice(2) : choice(random.nextInt(4)));
    }

    String text() {
        StringBuilder text = new StringBuilder();
        int alphabet = random.nextBoolean() ? 6 : CHARACTERS.length;
        for (int length = random.nextInt(random.nextInt(8) == 0 ? 24 : 7); length > 0; length--) {
            text.append(CHARACTERS[random.nextInt(alphabet)]);
        }
        return text.toString();
    }

    private String choice(int depth) {
        return random.nextInt(4) == 0 ? sequence(depth) + "|" + choice(depth) : sequence(depth);
    }

    private String sequence(int depth) {
        StringBuilder sequence = new StringBuilder();
        for (int items = random.nextInt(12) == 0 ? 0 : 1 + random.nextInt(3); items > 0; items--) {
            sequence.append(atom(depth)).append(random.nextBoolean() ? pick(COUNTS) + pick(APPETITES) : "");
        }
        return sequence.toString();
    }

    private String atom(int depth) {
        return switch (random.nextInt(depth == 0 ? 10 : 22)) {
            case 0, 1, 2, 3 -> pick(LITERALS);
            case 4, 5, 6, 7 -> pick(CLASSES);
            case 8 -> pick(ANCHORS);
            case 9 -> pick("(?<=", "(?<!") + pick(BEHIND) + ")";
            case 10, 11, 12, 13, 14 -> "(" + choice(depth - 1) + ")";
            case 15, 16, 17 -> "(?:" + choice(depth - 1) + ")";
            case 18, 19 -> "(?>" + choice(depth - 1) + ")";
            case 20 -> pick("(?=", "(?!") + choice(depth - 1) + ")";
            default -> "(?" + pick(FLAGS) + ":" + choice(depth - 1) + ")";
        };
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
