package io.logmill.delivery.upkeep;

import io.logmill.config.yaml.EnvironmentValues;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one run did in one sink, or what a dry run would do.
 *
 * @param totals by the code of each action
 * @param steps the first thousand steps
 * @param problem why something that was due is not done; null if everything is done
 */
public record UpkeepReport(
        String name,
        String summary,
        Map<String, Long> totals,
        List<Step> steps,
        @Nullable String problem) {
    public UpkeepReport {
        problem = problem == null ? null : EnvironmentValues.hide(problem);
    }

    /**
     * One action in one place.
     *
     * @param target the partition or range; empty for the table as a whole
     */
    public record Step(String action, String target, long count, String description) {}
}
