package io.logmill.regex;

import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The set of what may come next in the text: ASCII characters, "anything beyond ASCII", and the end. It is immutable. */
record Firsts(BitSet bits) {
    /** Where a table has the entry for the end of the text, after those for the 256 bytes. */
    static final int END = 256;

    private static final int WIDE = 128;

    static final Firsts NOTHING = new Firsts(new BitSet());
    static final Firsts ONLY_END = where(value -> value == END);
    static final Firsts ANYTHING = where(value -> true);
    static final Firsts LINE_ENDS = where(value -> value == '\n' || value == '\r' || value >= WIDE);

    private static Firsts where(IntPredicate member) {
        BitSet bits = new BitSet();
        IntStream.concat(IntStream.rangeClosed(0, WIDE), IntStream.of(END))
                .filter(member)
                .forEach(bits::set);
        return new Firsts(bits);
    }

    static Firsts of(byte first) {
        return where(value -> value == (first < 0 ? WIDE : first));
    }

    static Firsts of(CharSet set) {
        return where(value -> value < WIDE ? set.hasAscii(value) : (value == WIDE && set.wide() != CharSet.Wide.NONE));
    }

    Firsts or(Firsts other) {
        BitSet union = (BitSet) bits.clone();
        union.or(other.bits);
        return new Firsts(union);
    }

    Firsts and(Firsts other) {
        BitSet common = (BitSet) bits.clone();
        common.and(other.bits);
        return new Firsts(common);
    }

    boolean overlaps(Firsts other) {
        return bits.intersects(other.bits);
    }

    boolean has(int ascii) {
        return bits.get(ascii);
    }

    boolean hasWide() {
        return bits.get(WIDE);
    }

    /** 1 for each byte that may come next, and at {@link #END}. A byte inside a character never may. */
    byte[] table() {
        byte[] table = new byte[END + 1];
        for (int value = 0; value <= END; value++) {
            boolean member =
                    (value < WIDE || value == END) ? bits.get(value) : (hasWide() && !Utf8.continues((byte) value));
            table[value] = (byte) (member ? 1 : 0);
        }
        return table;
    }

    /** The printable ASCII members, as a character class. */
    String describe() {
        StringBuilder members = new StringBuilder("[");
        for (int from = bits.nextSetBit(' '); from >= 0 && from <= '~'; ) {
            int to = Math.min('~', bits.nextClearBit(from) - 1);
            members.append((char) from)
                    .append(to > from + 1 ? "-" : "")
                    .append(to > from ? Character.toString(to) : "");
            from = bits.nextSetBit(to + 1);
        }
        return members + "]";
    }
}
