package io.logmill.regex;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** A program for one kind of match, with what can come next at each step. That shows which choices need no backtracking. */
final class Plan {
    private final Program program;
    private final boolean whole;
    private final Step[] steps;
    private final Firsts[] firsts;
    private final int[] progress;
    private final boolean[] tells;

    /** {@code whole} says whether a match must reach the end of the text. */
    Plan(Program program, boolean whole) {
        this.program = program;
        this.whole = whole;
        this.steps = program.steps().toArray(Step[]::new);
        this.firsts = new Firsts[steps.length];
        this.progress = new int[steps.length];
        this.tells = new boolean[steps.length];
        Arrays.fill(firsts, Firsts.NOTHING);
        Map<CharSet, Firsts> members = new HashMap<>();
        Function<CharSet, Firsts> membersOf = set -> members.computeIfAbsent(set, Firsts::of);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int at = steps.length - 1; at >= 0; at--) {
                Firsts found = findFirsts(at, membersOf);
                changed |= !found.equals(firsts[at]);
                firsts[at] = found;
            }
        }
        for (int at = 0; at < steps.length; at++) {
            progress[at] = program.places().get(at).progress();
            tells[at] = program.places().get(at).expected() != null;
            if (steps[at] instanceof Step.Run run && !membersOf.apply(run.set()).overlaps(firsts[at + 1])) {
                steps[at] = new Step.Run(run.set(), run.min(), run.max(), Node.Appetite.POSSESSIVE);
            }
        }
    }

    private Firsts findFirsts(int at, Function<CharSet, Firsts> membersOf) {
        Step step = steps[at];
        if (step instanceof Step.Accept) {
            return whole ? Firsts.ONLY_END : Firsts.ANYTHING;
        }
        Firsts next = firsts[at + 1];
        if (step instanceof Step.Literal literal) {
            return Firsts.of(literal.bytes()[0]);
        } else if (step instanceof Step.Run run) {
            return membersOf.apply(run.set()).or(run.min() == 0 ? next : Firsts.NOTHING);
        } else if (step instanceof Step.Split split) {
            return firsts[split.first()].or(firsts[split.second()]);
        } else if (step instanceof Step.Jump jump) {
            return firsts[jump.target()];
        } else if (step instanceof Step.LeaveIfEmpty leave) {
            return next.or(firsts[leave.exit()]);
        } else if (step instanceof Step.At condition) {
            return next.and(condition.anchor().firsts());
        } else if (step instanceof Step.Peek peek && !peek.negated()) {
            return next.and(membersOf.apply(peek.set()));
        }
        // Reaching a cut changes the result even if what follows fails, so no path to one may be skipped.
        return step instanceof Step.Cut ? Firsts.ANYTHING : next;
    }

    Program program() {
        return program;
    }

    boolean whole() {
        return whole;
    }

    int size() {
        return steps.length;
    }

    Step step(int at) {
        return steps[at];
    }

    /** With anything else next, going on at this step fails and changes nothing. */
    Firsts firsts(int at) {
        return firsts[at];
    }

    /** Whether a match can begin only at the beginning of the text. */
    boolean isAnchored() {
        int at = 0;
        while (steps[at] instanceof Step.Save) {
            at++;
        }
        return steps[at] instanceof Step.At condition && condition.anchor() == Anchor.BEGIN;
    }

    /** Whether the step can leave a choice on the stack. */
    boolean leavesChoice(int at) {
        return steps[at] instanceof Step.Split split
                ? firsts[split.first()].overlaps(firsts[split.second()])
                : steps[at] instanceof Step.Run run && run.appetite() != Node.Appetite.POSSESSIVE;
    }

    /** The slots of the marks whose cuts have something to do. */
    BitSet marksInUse() {
        BitSet used = new BitSet();
        for (int at = 0; at < steps.length; at++) {
            if (leavesChoice(at) || (steps[at] instanceof Step.Cut cut && cut.fails())) {
                program.places().get(at).marks().forEach(used::set);
            }
        }
        return used;
    }

    /** Each step's {@link Program.Place#progress}. */
    int[] progress() {
        return progress;
    }

    /** For each step, whether its failing is worth reporting. */
    boolean[] tells() {
        return tells;
    }

    Mismatch mismatch(int failedStep, int position) {
        Program.Place place = program.places().get(failedStep);
        String expected = place.longChoice() < 0
                ? requireNonNull(place.expected())
                : "one of the alternatives that begin with " + firsts[place.longChoice()].describe();
        return new Mismatch(
                position - place.letters(), place.progress() > 0, place.group(), place.previousGroup(), expected);
    }
}
