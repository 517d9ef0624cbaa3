package io.logmill.regex;

/** One instruction of a backtracking program. Unless it says otherwise, the next one follows. */
sealed interface Step {
    @SuppressWarnings("ArrayRecordComponent") // Steps are never compared.
    record Literal(byte[] bytes) implements Step {}

    /** From {@code min} to {@code max} members of a set. A lazy run is always from none to any number. */
    record Run(CharSet set, int min, int max, Node.Appetite appetite) implements Step {}

    /**
     * Goes on at {@code first}, and if that fails at {@code second}.
     *
     * @param opensLook whether it leads into a look-ahead, and otherwise past it
     */
    record Split(int first, int second, boolean opensLook) implements Step {}

    record Jump(int target) implements Step {}

    /**
     * Notes the position.
     *
     * @param undone whether backtracking must restore the slot
     */
    record Save(int slot, boolean undone) implements Step {}

    /** Leaves a loop whose body took nothing since the slot was saved. */
    record LeaveIfEmpty(int slot, int exit) implements Step {}

    /** Notes the stack's height in the slot, and the position in the one after it. */
    record Mark(int slot) implements Step {}

    /**
     * Drops the choices made since the mark.
     *
     * @param fails whether it then fails, as a negative look-ahead does when its body has matched
     */
    record Cut(int slot, boolean fails) implements Step {}

    record At(Anchor anchor) implements Step {}

    record Peek(CharSet set, boolean negated) implements Step {}

    record Behind(LookBehind look, boolean negated) implements Step {}

    record Accept() implements Step {}
}
