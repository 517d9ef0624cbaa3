package io.logmill.regex;

import static java.util.Objects.requireNonNull;

import io.logmill.api.RecordParser.Result;
import org.jspecify.annotations.Nullable;

/** Runs a pattern's generated code, and hands the text to a {@link MemoMachine} if the code backtracks too often. */
final class CompiledMatcher implements ByteMatcher {
    private static final long BASE_WORK = 10_000;
    private static final long WORK_PER_BYTE = 200;
    private static final long MEMO_STEPS = 30_000_000;

    private final CompiledRegex regex;
    private final boolean alwaysMemoise;
    private CompiledRegex.@Nullable Code code;
    private @Nullable Machine generated;
    private @Nullable Machine memoising;
    private int[] slots = new int[0];
    private byte[] text = new byte[0];
    private int begin;
    private int end;
    private int searchFrom;
    private boolean isFresh;
    private boolean isMemoising;

    /** Tests set {@code alwaysMemoise}, since ordinary texts never reach the interpreter. */
    CompiledMatcher(CompiledRegex regex, boolean alwaysMemoise) {
        this.regex = regex;
        this.alwaysMemoise = alwaysMemoise;
    }

    @Override
    public void reset(byte[] utf8, int start, int stop) {
        if (text != utf8) {
            text = utf8;
        }
        begin = start;
        end = stop;
        searchFrom = start;
        isFresh = true;
    }

    @Override
    public Result matchWhole() {
        prepare(true);
        return attempt(begin);
    }

    @Override
    public Result findNext() {
        prepare(false);
        byte[] firsts = requireNonNull(code).firsts();
        int last = code.anchored() ? begin : end;
        for (int at = searchFrom; at <= last; at++) {
            // The first position is always tried, so that a failure has something to tell.
            if (at == begin || firsts[Scans.next(text, at, end)] != 0) {
                Result result = attempt(at);
                if (result != Result.NO_MATCH) {
                    searchFrom = slots[1] > at ? slots[1] : at + 1;
                    return result;
                }
            }
        }
        searchFrom = end + 1;
        return Result.NO_MATCH;
    }

    private void prepare(boolean whole) {
        if (generated == null || generated.plan.whole() != whole) {
            code = regex.code(whole);
            generated = code.machines().get();
            memoising = null;
            isFresh = true;
        }
        if (isFresh) {
            generated.reset(text, begin, end, BASE_WORK + WORK_PER_BYTE * (end - begin));
            isFresh = false;
            isMemoising = false;
        }
    }

    private Result attempt(int start) {
        try {
            int outcome = isMemoising || alwaysMemoise ? Machine.OUT_OF_WORK : run(requireNonNull(generated), start);
            if (outcome == Machine.OUT_OF_WORK) {
                outcome = run(memoMachine(), start);
            }
            return outcome == Machine.MATCHED
                    ? Result.MATCH
                    : outcome == Machine.FAILED ? Result.NO_MATCH : Result.STEP_LIMIT;
        } catch (Machine.StackFull e) {
            return Result.STACK_LIMIT;
        }
    }

    private int run(Machine machine, int start) {
        if (slots != machine.slots) {
            slots = machine.slots;
        }
        return machine.attempt(start);
    }

    private Machine memoMachine() {
        if (memoising == null) {
            memoising = new MemoMachine(requireNonNull(generated).plan);
        }
        if (!isMemoising) {
            memoising.reset(text, begin, end, MEMO_STEPS);
            memoising.adoptFailureOf(requireNonNull(generated));
            isMemoising = true;
        }
        return memoising;
    }

    @Override
    public int start(int group) {
        return slots[2 * group];
    }

    @Override
    public int end(int group) {
        return slots[2 * group + 1];
    }

    @Override
    public Mismatch mismatch() {
        return requireNonNull(isMemoising ? memoising : generated).mismatch();
    }
}
