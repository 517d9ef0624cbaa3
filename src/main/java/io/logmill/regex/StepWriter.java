package io.logmill.regex;

import static io.logmill.regex.Assembler.Local.END;
import static io.logmill.regex.Assembler.Local.LABEL;
import static io.logmill.regex.Assembler.Local.POSITION;
import static io.logmill.regex.Assembler.Local.SCRATCH;
import static io.logmill.regex.Assembler.Local.SLOTS;
import static io.logmill.regex.Assembler.Local.TEXT;
import static io.logmill.regex.Assembler.Local.THIS;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes the method that runs a stretch of a plan's steps. It returns to {@link Machine} on failing or leaving. */
final class StepWriter {
    private static final int LONGEST_INLINE_LITERAL = 4;

    private final Assembler code;
    private final Plan plan;
    private final int from;
    private final int to;
    private final BitSet marksInUse;
    private final Map<Integer, Label> steps = new TreeMap<>();
    private final Map<Integer, Label> failures = new TreeMap<>();
    private final NavigableMap<Integer, Label> resumptions = new TreeMap<>();

    StepWriter(MachineClass owner, MethodVisitor method, Plan plan, int from, BitSet marksInUse) {
        this.code = new Assembler(owner, method);
        this.plan = plan;
        this.from = from;
        this.to = Math.min(plan.size(), from + MachineClass.STEPS_PER_METHOD);
        this.marksInUse = marksInUse;
    }

    /** The steps that another method than their own may jump to. */
    static BitSet entriesOf(Plan plan) {
        BitSet entries = new BitSet();
        for (int at = 0; at < plan.size(); at++) {
            Step step = plan.step(at);
            int method = at / MachineClass.STEPS_PER_METHOD;
            entries.set(method * MachineClass.STEPS_PER_METHOD);
            IntStream targets = step instanceof Step.Split split
                    ? IntStream.of(split.first(), split.second())
                    : step instanceof Step.Jump jump
                            ? IntStream.of(jump.target())
                            : step instanceof Step.LeaveIfEmpty leave ? IntStream.of(leave.exit()) : IntStream.empty();
            targets.filter(target -> target / MachineClass.STEPS_PER_METHOD != method)
                    .forEach(entries::set);
        }
        return entries;
    }

    void write(BitSet entries) {
        code.get("text", byte[].class).store(TEXT).get("slots", int[].class).store(SLOTS);
        code.get("end", int.class).store(END).get("position", int.class).store(POSITION);
        NavigableMap<Integer, Label> cases = new TreeMap<>();
        for (int at = from; at < to; at++) {
            if (entries.get(at)) {
                cases.put(2 * at, step(at));
            }
            if (plan.leavesChoice(at)) {
                cases.put(2 * at + 1, resumption(at));
            }
        }
        code.load(LABEL).select(cases);
        for (int at = from; at < to; at++) {
            code.place(step(at));
            writeStep(at, plan.step(at));
        }
        if (to < plan.size()) {
            code.jump(Opcodes.GOTO, step(to));
        }
        writeExits();
    }

    private void writeExits() {
        resumptions.forEach((at, label) -> writeGiveBack(at, label));
        steps.forEach((at, label) -> {
            if (at < from || at >= to) {
                code.place(label)
                        .load(THIS, POSITION)
                        .put("position")
                        .load(2 * at)
                        .op(Opcodes.IRETURN);
            }
        });
        Label fail = new Label();
        failures.forEach(
                (at, label) -> code.place(label).load(at).store(SCRATCH).jump(Opcodes.GOTO, fail));
        if (!failures.isEmpty()) {
            code.place(fail)
                    .load(THIS, SCRATCH, POSITION)
                    .call(Machine.class, "fail")
                    .op(Opcodes.IRETURN);
        }
    }

    private Label step(int at) {
        return steps.computeIfAbsent(at, key -> new Label());
    }

    private Label failure(int at) {
        return failures.computeIfAbsent(at, key -> new Label());
    }

    private Label resumption(int at) {
        if (plan.step(at) instanceof Step.Split split) {
            return step(split.second());
        }
        return ((Step.Run) plan.step(at)).appetite() == Node.Appetite.LAZY
                ? step(at)
                : resumptions.computeIfAbsent(at, key -> new Label());
    }

    private void writeStep(int at, Step step) {
        if (step instanceof Step.Literal literal) {
            writeLiteral(at, literal.bytes());
        } else if (step instanceof Step.Run run) {
            writeRun(at, run);
        } else if (step instanceof Step.Split split) {
            writeSplit(at, split);
        } else if (step instanceof Step.Jump jump) {
            code.jump(Opcodes.GOTO, step(jump.target()));
        } else if (step instanceof Step.Save save && save.undone()) {
            code.load(THIS, save.slot(), POSITION).call(Machine.class, "saveUndoably");
        } else if (step instanceof Step.Save save) {
            code.load(SLOTS, save.slot(), POSITION).op(Opcodes.IASTORE);
        } else if (step instanceof Step.LeaveIfEmpty leave) {
            code.load(SLOTS, leave.slot())
                    .op(Opcodes.IALOAD)
                    .load(POSITION)
                    .jump(Opcodes.IF_ICMPEQ, step(leave.exit()));
        } else if (step instanceof Step.Mark mark && marksInUse.get(mark.slot())) {
            code.load(THIS, mark.slot(), POSITION).call(Machine.class, "mark");
        } else if (step instanceof Step.Cut cut && marksInUse.get(cut.slot())) {
            writeCut(at, cut);
        } else if (step instanceof Step.At condition) {
            writeAnchor(at, condition.anchor());
        } else if (step instanceof Step.Peek peek) {
            writeOne(peek.set()).jump(peek.negated() ? Opcodes.IFGE : Opcodes.IFLT, failure(at));
        } else if (step instanceof Step.Behind behind) {
            code.load(behind.look(), TEXT)
                    .get("begin", int.class)
                    .load(POSITION)
                    .call(LookBehind.class, "holds");
            code.jump(behind.negated() ? Opcodes.IFNE : Opcodes.IFEQ, failure(at));
        } else if (step instanceof Step.Accept) {
            if (plan.whole()) {
                code.load(POSITION, END).jump(Opcodes.IF_ICMPNE, failure(at));
            }
            code.load(THIS, POSITION).put("position").load(Machine.MATCHED).op(Opcodes.IRETURN);
        }
    }

    private void writeLiteral(int at, byte[] literal) {
        if (literal.length > LONGEST_INLINE_LITERAL) {
            code.load(TEXT, POSITION, END, literal)
                    .call(Scans.class, "startsWith")
                    .jump(Opcodes.IFEQ, failure(at));
        } else {
            code.load(END, POSITION).op(Opcodes.ISUB).load(literal.length).jump(Opcodes.IF_ICMPLT, failure(at));
            for (int i = 0; i < literal.length; i++) {
                code.load(TEXT, POSITION, i).op(Opcodes.IADD).op(Opcodes.BALOAD);
                code.load((int) literal[i]).jump(Opcodes.IF_ICMPNE, failure(at));
            }
        }
        code.load(POSITION, literal.length).op(Opcodes.IADD).store(POSITION);
    }

    /** The next byte decides which ways are open, and a choice is left only if both are. */
    private void writeSplit(int at, Step.Split split) {
        code.load(TEXT, POSITION, END).call(Scans.class, "next").store(SCRATCH);
        code.load(plan.firsts(split.first()).table(), SCRATCH)
                .op(Opcodes.BALOAD)
                .jump(Opcodes.IFEQ, step(split.second()));
        if (plan.leavesChoice(at)) {
            code.load(plan.firsts(split.second()).table(), SCRATCH)
                    .op(Opcodes.BALOAD)
                    .jump(Opcodes.IFEQ, step(split.first()));
            code.load(THIS, 2 * at + 1, POSITION, 0).call(Machine.class, "push");
        }
        code.jump(Opcodes.GOTO, step(split.first()));
    }

    private void writeCut(int at, Step.Cut cut) {
        code.load(THIS, SLOTS, cut.slot()).op(Opcodes.IALOAD).put("top");
        if (cut.fails()) {
            code.load(THIS, cut.slot(), POSITION)
                    .call(Machine.class, "rewind")
                    .store(POSITION)
                    .jump(Opcodes.GOTO, failure(at));
        }
    }

    private void writeAnchor(int at, Anchor anchor) {
        if (anchor == Anchor.BEGIN) {
            code.get("begin", int.class).load(POSITION).jump(Opcodes.IF_ICMPNE, failure(at));
            return;
        }
        if (anchor == Anchor.BEFORE_FINAL_BREAK) {
            code.load(POSITION, END).jump(Opcodes.IF_ICMPEQ, step(at + 1));
        }
        if (anchor != Anchor.BOUNDARY) {
            code.load(anchor);
        }
        code.load(TEXT).get("begin", int.class).load(POSITION, END);
        code.call(Anchor.class, anchor == Anchor.BOUNDARY ? "isBoundary" : "holds")
                .jump(Opcodes.IFEQ, failure(at));
    }

    private Assembler writeOne(CharSet set) {
        return code.load(TEXT, POSITION, END, set.table(), set).call(Scans.class, "one");
    }

    private void writeRun(int at, Step.Run run) {
        CharSet set = run.set();
        if (run.appetite() == Node.Appetite.LAZY) {
            writeScan(set.without(plan.firsts(at + 1)), Node.UNBOUNDED);
            writeOne(set).store(SCRATCH).load(SCRATCH).jump(Opcodes.IFLT, step(at + 1));
            code.load(THIS, 2 * at + 1, SCRATCH, 0).call(Machine.class, "push");
            return;
        }
        if (run.min() == 1 && run.max() == 1) {
            writeOne(set)
                    .store(SCRATCH)
                    .load(SCRATCH)
                    .jump(Opcodes.IFLT, failure(at))
                    .load(SCRATCH)
                    .store(POSITION);
            return;
        }
        // The end of the shortest run. For one character any byte of it will do, since runs end between characters.
        if (run.min() <= 1 || set.wide() == CharSet.Wide.NONE) {
            code.load(POSITION, run.min()).op(Opcodes.IADD).store(SCRATCH);
        } else {
            code.load(TEXT, POSITION, END, run.min())
                    .call(Utf8.class, "afterCharacters")
                    .store(SCRATCH);
        }
        writeScan(set, run.max());
        if (run.min() > 0) {
            code.load(POSITION, SCRATCH).jump(Opcodes.IF_ICMPLT, failure(at));
        }
        if (plan.leavesChoice(at)) {
            code.load(POSITION, SCRATCH).jump(Opcodes.IF_ICMPEQ, step(at + 1));
            code.load(THIS, 2 * at + 1, POSITION, SCRATCH).call(Machine.class, "push");
        }
    }

    private void writeGiveBack(int at, Label label) {
        code.place(label)
                .load(THIS, 2 * at + 1, plan.firsts(at + 1).table())
                .call(Machine.class, "giveBack")
                .store(POSITION);
        code.load(POSITION).jump(Opcodes.IFGE, step(at + 1));
        code.load(POSITION, -1).op(Opcodes.IXOR).store(POSITION).jump(Opcodes.GOTO, failure(-1));
    }

    private void writeScan(CharSet set, int most) {
        if (most != Node.UNBOUNDED) {
            if (set.wide() == CharSet.Wide.NONE) {
                code.load(TEXT, POSITION, END, set.table(), most)
                        .call(Scans.class, "fewBytes")
                        .store(POSITION);
            } else {
                code.load(set, TEXT, POSITION, END, most)
                        .call(CharSet.class, "skip")
                        .store(POSITION);
            }
            return;
        }
        int[] stops =
                IntStream.range(0, 0x80).filter(ascii -> !set.hasAscii(ascii)).toArray();
        int[] controls = IntStream.of(stops).filter(ascii -> ascii <= ' ').toArray();
        boolean fewStops = stops.length <= 2 && set.hasAscii(0);
        int below = fewStops || controls.length == 0 ? 0 : controls[controls.length - 1] + 1;
        int[] singles = IntStream.of(stops).filter(ascii -> ascii >= below).toArray();
        code.load(TEXT, POSITION, END, set.table());
        if (singles.length > 2) {
            code.call(Scans.class, "bytes").store(POSITION);
        } else {
            int[] pair = Arrays.copyOf(singles, 2);
            code.load(pair[0] * Scans.LOW_BITS, pair[1] * Scans.LOW_BITS, below * Scans.LOW_BITS);
            code.load(set.wide() == CharSet.Wide.ALL ? 0L : Scans.HIGH_BITS)
                    .call(Scans.class, "words")
                    .store(POSITION);
        }
        if (set.wide() == CharSet.Wide.SOME) {
            code.load(TEXT, POSITION, END, set).call(Scans.class, "wide").store(POSITION);
        }
    }
}
