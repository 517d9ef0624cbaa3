package io.logmill.regex;

import java.util.List;
import java.util.stream.Stream;

/** A look-behind whose alternatives are each a fixed row of bytes, which can be checked without backtracking. */
final class LookBehind {
    private final CharSet[][] alternatives;

    /** Throws {@link UnsupportedPatternException} for any other. */
    LookBehind(Node body) {
        this.alternatives = (body instanceof Node.Choice ? body.children() : List.of(body))
                .stream().map(LookBehind::rowOf).toArray(CharSet[][]::new);
    }

    private static CharSet[] rowOf(Node alternative) {
        CharSet[] row = setsOf(alternative).toArray(CharSet[]::new);
        for (CharSet set : row) {
            if (set.wide() == CharSet.Wide.SOME || (set.wide() == CharSet.Wide.ALL && row.length > 1)) {
                throw new UnsupportedPatternException("a look-behind at characters beyond ASCII");
            }
        }
        return row;
    }

    private static Stream<CharSet> setsOf(Node node) {
        if (node instanceof Node.Literal literal) {
            return literal.text().codePoints().mapToObj(character -> CharSet.ofCharacter(character, 0));
        }
        if (node instanceof Node.OneOf one) {
            return Stream.of(one.set());
        }
        if (node instanceof Node.Sequence) {
            return node.children().stream().flatMap(LookBehind::setsOf);
        }
        throw new UnsupportedPatternException("a look-behind with more than characters and classes");
    }

    boolean holds(byte[] text, int begin, int at) {
        for (CharSet[] row : alternatives) {
            int from = at - row.length;
            boolean fits = from >= begin;
            for (int i = 0; fits && i < row.length; i++) {
                fits = row[i].table()[text[from + i] & 0xFF] != 0;
            }
            if (fits) {
                return true;
            }
        }
        return false;
    }
}
