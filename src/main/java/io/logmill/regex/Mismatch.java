package io.logmill.regex;

/**
 * How far a pattern got before it failed.
 *
 * @param position in the array
 * @param started whether any part that a match needs had matched
 * @param group the innermost group that it was in, or 0
 * @param previousGroup the group that it had finished last, or 0
 * @param expected what would have let it go on; empty if the engine cannot tell
 */
public record Mismatch(int position, boolean started, int group, int previousGroup, String expected) {}
