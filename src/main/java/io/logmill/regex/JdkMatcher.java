package io.logmill.regex;

import io.logmill.api.RecordParser.Result;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a JDK pattern on text that counts its reads, which is the only way to stop a backtracking match. */
final class JdkMatcher implements ByteMatcher {
    private final MeteredText text = new MeteredText();
    private final Matcher matcher;

    JdkMatcher(Pattern pattern) {
        this.matcher = pattern.matcher("");
    }

    @Override
    public void reset(byte[] utf8, int start, int end) {
        text.load(utf8, start, end);
        matcher.reset(text);
    }

    @Override
    public Result matchWhole() {
        return run(true);
    }

    @Override
    public Result findNext() {
        return run(false);
    }

    private Result run(boolean whole) {
        try {
            return (whole ? matcher.matches() : matcher.find()) ? Result.MATCH : Result.NO_MATCH;
        } catch (MeteredText.OutOfSteps e) {
            return Result.STEP_LIMIT;
        } catch (StackOverflowError e) {
            // The JDK recurses for each repetition of a group. It holds no lock, and reset() clears its state.
            return Result.STACK_LIMIT;
        }
    }

    @Override
    public int start(int group) {
        return text.bytePosition(matcher.start(group));
    }

    @Override
    public int end(int group) {
        return text.bytePosition(matcher.end(group));
    }

    @Override
    public Mismatch mismatch() {
        return new Mismatch(text.bytePosition(text.farthestRead()), false, 0, 0, "");
    }
}
