package io.logmill.pipeline;

import io.logmill.api.Fields;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.Policies;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Notices the fields that no record has had. A parser such as JSON's accepts any field name, so a misspelt name would otherwise
 * give NULL without a warning. One thread observes records, while {@link #add} and {@link #problems} are for a total that threads
 * share.
 */
public final class FieldWatch {
    private final PipelineDefinition definition;
    private final Map<String, Integer> unseenInFilter;
    private final int[] ofColumns;
    private boolean hasSeenRecord;
    private boolean hasSeenColumn;

    public FieldWatch(Pipeline pipeline) {
        RowPlan plan = pipeline.plan();
        Formula filter = plan.formulas().filter();
        this.definition = pipeline.definition();
        this.unseenInFilter = new TreeMap<>(filter == null ? Map.of() : filter.fields());
        this.ofColumns = plan.fieldsOfColumns();
        this.hasSeenColumn = ofColumns.length == 0
                || !definition.parser().readsJson()
                || definition.policies().missingColumn() == Policies.Action.REJECT;
    }

    void observe(Fields fields) {
        hasSeenRecord = true;
        if (!unseenInFilter.isEmpty()) {
            unseenInFilter.values().removeIf(field -> !fields.isMissing(field));
        }
        for (int i = 0; !hasSeenColumn && i < ofColumns.length; i++) {
            hasSeenColumn = !fields.isMissing(ofColumns[i]);
        }
    }

    public synchronized void add(FieldWatch run) {
        hasSeenRecord |= run.hasSeenRecord;
        hasSeenColumn |= run.hasSeenColumn;
        unseenInFilter.keySet().retainAll(run.unseenInFilter.keySet());
    }

    public synchronized List<String> problems() {
        List<String> problems = new ArrayList<>();
        if (hasSeenRecord && !hasSeenColumn) {
            problems.add(
                    "No record has had any field that the columns read, so they are all NULL. If a shipper wraps the JSON in a field such as message, name that in envelope.field: envelope: {field: message}");
        }
        if (hasSeenRecord && !unseenInFilter.isEmpty()) {
            problems.add("The filter reads " + String.join(", ", unseenInFilter.keySet())
                    + ", which no record has had. Check the spelling. If the field is only rare, make it a column.");
        }
        return problems;
    }
}
