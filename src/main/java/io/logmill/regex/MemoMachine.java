package io.logmill.regex;

import java.util.Arrays;

/**
 * Interprets a plan and remembers the choices and positions at which it has failed. It tries none of them twice, so its time is
 * linear in the text. It takes over when the generated code has backtracked too often.
 *
 * <p>Each failure is stored with the number of cuts on the way to it, and those cuts are repeated when the failure is met again.
 */
final class MemoMachine extends Machine {
    /** On the stack, a choice that is being tried is this minus its row, then its position and its cuts so far. */
    private static final int FIRST_ROW = -2;

    private final Memo memo = new Memo();
    private final int[] scannedFrom;
    private final int[] scannedTo;

    MemoMachine(Plan plan) {
        super(plan);
        this.scannedFrom = new int[plan.size()];
        this.scannedTo = new int[plan.size()];
    }

    @Override
    void reset(byte[] utf8, int from, int to, long allowance) {
        super.reset(utf8, from, to, allowance);
        memo.clear();
        Arrays.fill(scannedFrom, -1);
        Arrays.fill(scannedTo, -1);
    }

    @Override
    int step(int label) {
        int at = label >> 1;
        Step step = plan.step(at);
        if (--work < 0 || memo.isFull()) {
            return OUT_OF_WORK;
        }
        if (label % 2 == 1) {
            return resume(at, step);
        } else if (step instanceof Step.Split split) {
            return split(at, split);
        } else if (step instanceof Step.Run run) {
            return run(at, run);
        } else if (step instanceof Step.Jump jump) {
            return 2 * jump.target();
        } else if (step instanceof Step.LeaveIfEmpty leave) {
            return slots[leave.slot()] == position ? 2 * leave.exit() : label + 2;
        } else if (step instanceof Step.Accept) {
            return !plan.whole() || position == end ? MATCHED : failAt(at);
        }
        return advance(step) ? label + 2 : failAt(at);
    }

    private boolean advance(Step step) {
        if (step instanceof Step.Literal literal) {
            boolean found = Scans.startsWith(text, position, end, literal.bytes());
            position += found ? literal.bytes().length : 0;
            return found;
        } else if (step instanceof Step.At condition) {
            return condition.anchor().holds(text, begin, position, end);
        } else if (step instanceof Step.Peek peek) {
            return (peek.set().after(text, position, end) < 0) == peek.negated();
        } else if (step instanceof Step.Behind behind) {
            return behind.look().holds(text, begin, position) != behind.negated();
        } else if (step instanceof Step.Save save) {
            saveUndoably(save.slot(), position);
        } else if (step instanceof Step.Mark mark) {
            mark(mark.slot(), position);
        } else if (step instanceof Step.Cut cut) {
            cut(cut.slot());
            position = cut.fails() ? slots[cut.slot() + 1] : position;
            return !cut.fails();
        }
        return true;
    }

    private int split(int at, Step.Split split) {
        // The way past a look-ahead lies outside its mark, where the cuts would be miscounted.
        if (!split.opensLook() && hasFailed(at)) {
            return failAt(-1);
        }
        push(2 * at + 1, position, 0);
        return 2 * split.first();
    }

    private int resume(int at, Step step) {
        if (step instanceof Step.Run run && run.appetite() == Node.Appetite.LAZY) {
            return 2 * at;
        }
        return 2 * (step instanceof Step.Split split ? split.second() : at + 1);
    }

    private int run(int at, Step.Run run) {
        if (run.appetite() == Node.Appetite.LAZY) {
            int after = run.set().after(text, position, end);
            if (hasFailed(at)) {
                return failAt(-1);
            } else if (after >= 0) {
                push(2 * at + 1, after, 0);
            }
            return 2 * at + 2;
        }
        boolean bounded = run.max() != Node.UNBOUNDED;
        if (bounded && run.min() != run.max() && hasFailed(at)) {
            return failAt(-1);
        }
        for (int count = 0; count < run.max(); count++, work--) {
            if (count >= run.min() && !bounded) {
                if (run.appetite() == Node.Appetite.POSSESSIVE) {
                    position = skipAll(at, run.set());
                    break;
                } else if (hasFailed(at)) {
                    return failAt(-1);
                }
            }
            int after = run.set().after(text, position, end);
            if (after < 0) {
                return count < run.min() ? failAt(at) : 2 * at + 2;
            } else if (count >= run.min() && run.appetite() == Node.Appetite.GREEDY) {
                push(2 * at + 1, position, 0);
            }
            position = after;
        }
        return 2 * at + 2;
    }

    /** Remembers the step's last scan, or attempts from each position of a long run would each scan the rest. */
    private int skipAll(int at, CharSet set) {
        int to = position;
        while (to < scannedFrom[at] || to > scannedTo[at]) {
            int after = set.after(text, to, end);
            work--;
            if (after < 0) {
                scannedFrom[at] = position;
                scannedTo[at] = to;
                return to;
            }
            to = after;
        }
        scannedFrom[at] = Math.min(scannedFrom[at], position);
        return scannedTo[at];
    }

    /** If the step is known to fail here, repeats the cuts of that failure. Otherwise notes that it is being tried. */
    private boolean hasFailed(int at) {
        Program.Place place = plan.program().places().get(at);
        // What follows also depends on how many of the loops around it have taken nothing in this round.
        int row = at;
        for (int loop : place.loops()) {
            row += slots[loop] == position ? plan.size() : 0;
        }
        int known = memo.get(row, position);
        if (known == 0) {
            push(FIRST_ROW - row, position, 0);
        }
        for (int cuts = 0; cuts < known - 1; cuts++) {
            cut(place.marks().get(cuts));
        }
        return known > 0;
    }

    private void cut(int slot) {
        int kept = slots[slot];
        for (int entry = kept; entry < top; entry += ENTRY_INTS) {
            if (stack[entry] <= FIRST_ROW) {
                stack[entry + 2]++;
                System.arraycopy(stack, entry, stack, kept, ENTRY_INTS);
                kept += ENTRY_INTS;
            }
        }
        top = kept;
    }

    /** Work is counted in steps here, so the distance that it goes back is not charged. */
    private int failAt(int step) {
        long left = work;
        work = Long.MAX_VALUE;
        int label = fail(step, position);
        work = left;
        return label;
    }

    @Override
    void unwound(int label, int at, int cuts) {
        memo.set(FIRST_ROW - label, at, 1 + cuts);
    }
}
