package io.logmill.regex;

import java.util.List;

/** A part of a parsed pattern. Flags are already applied, and groups that capture nothing are gone. */
sealed interface Node {
    int UNBOUNDED = Integer.MAX_VALUE;

    default List<Node> children() {
        return List.of();
    }

    /** Whether it can match without taking a character. */
    default boolean mayBeEmpty() {
        return children().stream().allMatch(Node::mayBeEmpty);
    }

    /** Its length, if it is a literal or one character that takes only ASCII letters. Otherwise 0. */
    default int letters() {
        return 0;
    }

    record Literal(String text) implements Node {
        @Override
        public int letters() {
            return text.matches("[A-Za-z]+") ? text.length() : 0;
        }

        @Override
        public boolean mayBeEmpty() {
            return false;
        }
    }

    record OneOf(CharSet set) implements Node {
        @Override
        public int letters() {
            return set.hasOnlyLetters() ? 1 : 0;
        }

        @Override
        public boolean mayBeEmpty() {
            return false;
        }
    }

    record Sequence(List<Node> children) implements Node {}

    record Choice(List<Node> children, String source) implements Node {
        @Override
        public boolean mayBeEmpty() {
            return children.stream().anyMatch(Node::mayBeEmpty);
        }
    }

    record Repeat(Node body, int min, int max, Appetite appetite) implements Node {
        @Override
        public List<Node> children() {
            return List.of(body);
        }

        @Override
        public boolean mayBeEmpty() {
            return min == 0 || body.mayBeEmpty();
        }
    }

    record Group(int number, Node body) implements Node {
        @Override
        public List<Node> children() {
            return List.of(body);
        }
    }

    record Atomic(Node body) implements Node {
        @Override
        public List<Node> children() {
            return List.of(body);
        }
    }

    record Look(Node body, boolean behind, boolean negated, String source) implements Node {
        @Override
        public List<Node> children() {
            return List.of(body);
        }

        @Override
        public boolean mayBeEmpty() {
            return true;
        }
    }

    record At(Anchor anchor) implements Node {}

    enum Appetite {
        GREEDY,
        LAZY,
        POSSESSIVE
    }
}
