package io.logmill.regex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays a parsed pattern out as steps. A counted repeat of more than one character is written out in full. */
final class ProgramBuilder {
    private static final int MAX_STEPS = 12_000;
    private static final int QUOTED_CHARACTERS = 40;
    private static final Step UNRESOLVED = new Step.Jump(-1);

    private final List<Step> steps = new ArrayList<>();
    private final List<Program.Place> places = new ArrayList<>();
    private final Deque<Integer> marks = new ArrayDeque<>();
    private final Deque<Integer> loops = new ArrayDeque<>();
    private int slots;
    private int progress;
    private int group;
    private int previousGroup;
    private int optionalDepth;
    private int lookDepth;
    private int visits;
    private boolean hasOptionalGroups;

    /** The choice whose branch has just begun: failing here means that none of its branches fits. */
    private @Nullable Opening opening;

    /** {@code letters} counts those of the branch's first word that come before the step. */
    private record Opening(String source, int step, int letters) {}

    private ProgramBuilder(int groupCount) {
        this.slots = 2 * (groupCount + 1);
    }

    /** Throws {@link UnsupportedPatternException} if the program would be too large. */
    static Program build(Node pattern, int groupCount) {
        ProgramBuilder builder = new ProgramBuilder(groupCount);
        builder.add(pattern);
        builder.test(new Step.Accept(), Anchor.END.describe());
        return new Program(
                List.copyOf(builder.steps), List.copyOf(builder.places), builder.slots, builder.hasOptionalGroups);
    }

    private void add(Node node) {
        if (steps.size() > MAX_STEPS || ++visits > 10 * MAX_STEPS) {
            throw new UnsupportedPatternException("more than " + MAX_STEPS + " steps once its repeats are written out");
        }
        if (node instanceof Node.Sequence) {
            node.children().forEach(this::add);
        } else if (node instanceof Node.Group capture) {
            addGroup(capture);
        } else if (node instanceof Node.Atomic atomic) {
            atomically(() -> add(atomic.body()));
        } else {
            addPart(node);
            progress += optionalDepth == 0 && !node.mayBeEmpty() ? 1 : 0;
        }
    }

    private void addPart(Node node) {
        if (node instanceof Node.Literal literal) {
            test(new Step.Literal(literal.text().getBytes(UTF_8)), "'" + literal.text() + "'");
        } else if (node instanceof Node.OneOf one) {
            addRun(one.set(), 1, 1, Node.Appetite.POSSESSIVE);
        } else if (node instanceof Node.At at) {
            check(new Step.At(at.anchor()), at.anchor().describe());
        } else {
            optionalDepth++;
            if (node instanceof Node.Choice choice) {
                addChoice(choice);
            } else if (node instanceof Node.Repeat repeat) {
                addRepeat(repeat);
            } else {
                addLook((Node.Look) node);
            }
            optionalDepth--;
        }
    }

    private void addGroup(Node.Group capture) {
        int outer = group;
        hasOptionalGroups |= optionalDepth > 0;
        group = capture.number();
        emit(new Step.Save(2 * group, optionalDepth > 0));
        add(capture.body());
        emit(new Step.Save(2 * group + 1, optionalDepth > 0));
        previousGroup = group;
        group = outer;
    }

    private void addChoice(Node.Choice choice) {
        Opening own = requireNonNullElse(opening, new Opening(choice.source(), steps.size(), 0));
        int groupBefore = previousGroup;
        List<Integer> exits = new ArrayList<>();
        for (int branch = 0; branch < choice.children().size(); branch++) {
            boolean last = branch == choice.children().size() - 1;
            int split = last ? -1 : emit(UNRESOLVED);
            previousGroup = groupBefore;
            addBranch(choice.children().get(branch), own);
            if (!last) {
                exits.add(emit(UNRESOLVED));
                steps.set(split, new Step.Split(split + 1, steps.size(), false));
            }
        }
        opening = null;
        exits.forEach(exit -> steps.set(exit, new Step.Jump(steps.size())));
    }

    /** Failing inside the first word, as after the N of {@code [Nn]otice}, counts as failing where the choice begins. */
    private void addBranch(Node branch, Opening start) {
        opening = start;
        int letters = start.letters();
        boolean isInWord = true;
        for (Node part : branch instanceof Node.Sequence ? branch.children() : List.of(branch)) {
            isInWord &= part.letters() > 0;
            if (isInWord) {
                opening = new Opening(start.source(), start.step(), letters);
                letters += part.letters();
            }
            add(part);
        }
    }

    private void addRepeat(Node.Repeat repeat) {
        boolean lazy = repeat.appetite() == Node.Appetite.LAZY;
        hasOptionalGroups |= repeat.max() == 0;
        if (repeat.body() instanceof Node.OneOf one && !lazy) {
            addRun(one.set(), repeat.min(), repeat.max(), repeat.appetite());
        } else if (repeat.body() instanceof Node.OneOf one && repeat.max() == Node.UNBOUNDED) {
            if (repeat.min() > 0) {
                addRun(one.set(), repeat.min(), repeat.min(), Node.Appetite.POSSESSIVE);
            }
            addRun(one.set(), 0, Node.UNBOUNDED, Node.Appetite.LAZY);
        } else if (repeat.appetite() == Node.Appetite.POSSESSIVE) {
            // The JDK never goes back into a round of a possessive repeat either.
            atomically(() -> addRounds(new Node.Atomic(repeat.body()), repeat.min(), repeat.max(), false));
        } else {
            addRounds(repeat.body(), repeat.min(), repeat.max(), lazy);
        }
    }

    private void addRun(CharSet set, int min, int max, Node.Appetite appetite) {
        Step run = new Step.Run(set, min, max, min == max ? Node.Appetite.POSSESSIVE : appetite);
        if (min == 0) {
            emit(run);
        } else {
            test(run, set.describe() + (min == 1 ? "" : " (" + min + (min == max ? "" : " or more") + " in all)"));
        }
    }

    private void addRounds(Node body, int min, int max, boolean lazy) {
        int slot = body.mayBeEmpty() && max > 1 ? slots++ : -1;
        List<Integer> splits = new ArrayList<>();
        List<Integer> emptyChecks = new ArrayList<>();
        int rounds = max == Node.UNBOUNDED ? Math.max(min, 1) : max;
        int lastRound = 0;
        for (int round = 0; round < rounds; round++) {
            if (round >= min) {
                splits.add(emit(UNRESOLVED));
            }
            lastRound = steps.size();
            if (slot < 0) {
                add(body);
            } else {
                emit(new Step.Save(slot, true));
                loops.push(slot);
                add(body);
                emptyChecks.add(emit(UNRESOLVED));
                loops.pop();
            }
        }
        if (max == Node.UNBOUNDED) {
            emit(either(lastRound, steps.size() + 1, lazy));
        }
        splits.forEach(split -> steps.set(split, either(split + 1, steps.size(), lazy)));
        emptyChecks.forEach(check -> steps.set(check, new Step.LeaveIfEmpty(slot, steps.size())));
    }

    private static Step either(int again, int exit, boolean lazy) {
        return lazy ? new Step.Split(exit, again, false) : new Step.Split(again, exit, false);
    }

    private void addLook(Node.Look look) {
        Node body =
                look.body() instanceof Node.Literal literal && literal.text().length() == 1
                        ? new Node.OneOf(CharSet.ofCharacter(literal.text().charAt(0), 0))
                        : look.body();
        if (look.behind()) {
            check(new Step.Behind(new LookBehind(body), look.negated()), look.source());
        } else if (body instanceof Node.OneOf one) {
            check(new Step.Peek(one.set(), look.negated()), look.source());
        } else if (look.negated()) {
            unless(() -> add(body), look.source());
        } else {
            // It captures nothing, so it is the same as "not not".
            unless(() -> unless(() -> add(body), look.source()), look.source());
        }
    }

    private void unless(Runnable body, String source) {
        int slot = mark();
        int split = emit(UNRESOLVED);
        lookDepth++;
        body.run();
        lookDepth--;
        check(new Step.Cut(slot, true), source);
        marks.pop();
        steps.set(split, new Step.Split(split + 1, steps.size(), true));
    }

    private void atomically(Runnable body) {
        int slot = mark();
        body.run();
        emit(new Step.Cut(slot, false));
        marks.pop();
    }

    private int mark() {
        int slot = slots;
        slots += 2;
        emit(new Step.Mark(slot));
        marks.push(slot);
        return slot;
    }

    /** Adds a step that takes text. */
    private void test(Step step, String expected) {
        check(step, expected);
        opening = lookDepth > 0 ? opening : null;
    }

    /** Adds a step that can fail. */
    private void check(Step step, String expected) {
        boolean isLong = opening != null && opening.source().length() > QUOTED_CHARACTERS;
        emit(
                step,
                lookDepth > 0 ? null : opening == null ? expected : opening.source(),
                isLong ? requireNonNull(opening).step() : -1);
    }

    private int emit(Step step) {
        return emit(step, null, -1);
    }

    private int emit(Step step, @Nullable String expected, int longChoice) {
        steps.add(step);
        places.add(new Program.Place(
                progress,
                group,
                previousGroup,
                expected,
                longChoice,
                opening == null ? 0 : opening.letters(),
                List.copyOf(marks),
                List.copyOf(loops)));
        return steps.size() - 1;
    }
}
