package io.logmill.regex;

/** Matches one pattern against one valid UTF-8 text at a time, in bounded work. It serves one thread. */
public interface ByteMatcher {
    enum Result {
        MATCH,
        NO_MATCH,
        /** The work allowed for this text ran out before there was an answer. */
        STEP_LIMIT,
        /** The pattern recursed deeper than the thread's stack allows. */
        STACK_LIMIT
    }

    /** Starts on a new text, with a new allowance of work. The array is not copied. */
    void reset(byte[] text, int start, int end);

    Result matchWhole();

    /** Finds the first match, and on later calls the next one. */
    Result findNext();

    /** Where in the array a group of the last match begins, or -1 if it took no part. */
    int start(int group);

    int end(int group);

    /** How far it got, after {@code NO_MATCH}. */
    Mismatch mismatch();
}
