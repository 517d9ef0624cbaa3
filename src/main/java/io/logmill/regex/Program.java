package io.logmill.regex;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pattern as steps.
 *
 * @param places one for each step
 * @param slotCount two for each group, then those of loops and marks
 * @param hasOptionalGroups whether a match may leave a group's slots unwritten
 */
record Program(List<Step> steps, List<Place> places, int slotCount, boolean hasOptionalGroups) {
    /**
     * Where in the pattern a step stands.
     *
     * @param progress how many of the parts that every match needs come before it
     * @param group the innermost capturing group around it, or 0
     * @param previousGroup the group that was closed last before it, or 0
     * @param expected what to say if the step fails; null inside a look-ahead, where failing tells nothing
     * @param longChoice the first step of a choice that begins here and is too long to quote, or -1
     * @param letters how many bytes before this step the text that {@code expected} stands for begins
     * @param marks the slots of the atomic groups and look-aheads around it, innermost first
     * @param loops the slots of the loops around it whose body may take nothing
     */
    record Place(
            int progress,
            int group,
            int previousGroup,
            @Nullable String expected,
            int longChoice,
            int letters,
            List<Integer> marks,
            List<Integer> loops) {}
}
