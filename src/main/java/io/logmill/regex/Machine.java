package io.logmill.regex;

import java.util.Arrays;

/**
 * The state of a backtracking match: the text, the slots, the choices left to try, and the failure that got farthest.
 * Generated code extends it and reads its fields.
 *
 * <p>A label says where to go on: twice a step's number, plus one to take up the choice that the step has left.
 */
abstract class Machine {
    static final int MATCHED = -1;
    static final int FAILED = -2;
    static final int OUT_OF_WORK = -3;

    /** On the stack in place of a label: a slot and its earlier value follow. */
    static final int UNDO = -1;

    static final int ENTRY_INTS = 3;
    private static final int MAX_STACK_INTS = 4 << 20;

    final Plan plan;
    final int[] slots;
    private final int[] progress;
    private final boolean[] tells;
    byte[] text = new byte[0];
    int begin;
    int end;
    int position;
    int[] stack = new int[16 * ENTRY_INTS];
    int top;

    /** What is left of the allowance. Going forward is free; it is going back that can make a match slow. */
    long work;

    private int attemptStart;
    private long farthest;
    private int failedStep;
    private int failedAt;

    static final class StackFull extends RuntimeException {
        private static final long serialVersionUID = 1;

        StackFull() {
            super(null, null, false, false);
        }
    }

    Machine(Plan plan) {
        this.plan = plan;
        this.slots = new int[plan.program().slotCount()];
        this.progress = plan.progress();
        this.tells = plan.tells();
    }

    /** Runs from the label for a while, and returns the next label or a result. */
    abstract int step(int label);

    void reset(byte[] utf8, int from, int to, long allowance) {
        // Storing a reference costs a barrier, and a batch's records share their array.
        if (text != utf8) {
            text = utf8;
        }
        begin = from;
        end = to;
        work = allowance;
        farthest = -1;
        failedStep = -1;
    }

    /** Tries a match that begins at {@code start}. Throws {@link StackFull}. */
    final int attempt(int start) {
        if (plan.program().hasOptionalGroups()) {
            Arrays.fill(slots, -1);
        }
        attemptStart = start;
        position = start;
        top = 0;
        int label = 0;
        while (label >= 0) {
            label = step(label);
        }
        slots[0] = start;
        slots[1] = position;
        return label;
    }

    final void push(int label, int first, int second) {
        if (top == stack.length) {
            grow();
        }
        stack[top] = label;
        stack[top + 1] = first;
        stack[top + 2] = second;
        top += ENTRY_INTS;
    }

    private void grow() {
        if (2 * top > MAX_STACK_INTS) {
            throw new StackFull();
        }
        stack = Arrays.copyOf(stack, 2 * top);
    }

    final void saveUndoably(int slot, int at) {
        if (top > 0) {
            push(UNDO, slot, slots[slot]);
        }
        slots[slot] = at;
    }

    final void mark(int slot, int at) {
        slots[slot] = top;
        slots[slot + 1] = at;
    }

    /** Goes back to where a look-ahead began. */
    final int rewind(int slot, int at) {
        work -= at - slots[slot + 1];
        return slots[slot + 1];
    }

    /** Notes a failure and takes up the latest choice. A negative step fails without being noted. */
    final int fail(int step, int at) {
        if (step >= 0 && tells[step] && ((long) progress[step] << 32 | at) > farthest) {
            farthest = (long) progress[step] << 32 | at;
            failedStep = step;
            failedAt = at;
        }
        while (top > 0) {
            top -= ENTRY_INTS;
            int label = stack[top];
            if (label == UNDO) {
                slots[stack[top + 1]] = stack[top + 2];
            } else if (label < 0) {
                unwound(label, stack[top + 1], stack[top + 2]);
            } else {
                position = stack[top + 1];
                return goBack(label, progress[label >> 1], Math.max(0, at - position));
            }
        }
        return goBack(FAILED, -1, at - attemptStart);
    }

    private int goBack(int label, int toProgress, int distance) {
        // Only the first visit to a part of the pattern is reported: later ones come from stretching an earlier part.
        if (toProgress < farthest >> 32) {
            farthest |= Integer.MAX_VALUE;
        }
        work -= 1 + distance;
        return work < 0 ? OUT_OF_WORK : label;
    }

    /** Called for a subclass's own entries as they leave the stack. */
    void unwound(int label, int first, int second) {}

    /**
     * Takes up a greedy run's choice: the last shorter length after which the next step can begin.
     *
     * @return the new position, or the shortest run's end with its bits inverted if there is none
     */
    final int giveBack(int label, byte[] firsts) {
        int shortest = stack[top + 2];
        int at = position - 1;
        while (at >= shortest && firsts[text[at] & 0xFF] == 0) {
            at--;
        }
        work -= position - at;
        if (at < shortest) {
            return ~shortest;
        }
        push(label, at, shortest);
        return at;
    }

    final void adoptFailureOf(Machine other) {
        farthest = other.farthest;
        failedStep = other.failedStep;
        failedAt = other.failedAt;
    }

    /** Why the attempts since {@link #reset} failed. */
    final Mismatch mismatch() {
        return failedStep < 0 ? new Mismatch(begin, false, 0, 0, "") : plan.mismatch(failedStep, failedAt);
    }
}
