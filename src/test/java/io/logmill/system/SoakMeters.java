package io.logmill.system;

import io.logmill.testing.PackagedService;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Sums the counters of all processes that the instances have had. What a process does between its last reading and its
 * death is missed, so each sum is a lower bound.
 */
final class SoakMeters {
    private final List<PackagedService> instances;
    private final List<String> sinks;
    private final List<String> mergingSinks;
    private final Map<Long, Reading> byProcess = new ConcurrentHashMap<>();

    /** Both maps go by the sink's name. */
    record Reading(Map<String, Long> rows, Map<String, Long> mergedFiles) {
        Reading plus(Reading other) {
            return new Reading(add(rows, other.rows, 1), add(mergedFiles, other.mergedFiles, 1));
        }

        Reading since(Reading earlier) {
            return new Reading(add(rows, earlier.rows, -1), add(mergedFiles, earlier.mergedFiles, -1));
        }

        private static Map<String, Long> add(Map<String, Long> left, Map<String, Long> right, int sign) {
            return left.keySet().stream()
                    .collect(Collectors.toMap(sink -> sink, sink -> left.get(sink) + sign * right.get(sink)));
        }
    }

    SoakMeters(List<PackagedService> instances, List<String> sinks, List<String> mergingSinks) {
        this.instances = instances;
        this.sinks = sinks;
        this.mergingSinks = mergingSinks;
    }

    /** Every instance must be running. */
    Reading read() {
        instances.forEach(this::note);
        return byProcess.values().stream().reduce(Reading::plus).orElseThrow();
    }

    void note(PackagedService instance) {
        String page = instance.get("/actuator/prometheus").expect(200).body();
        byProcess.put(
                instance.pid(),
                new Reading(
                        bySink(page, sinks, "logmill_rows_written_total{"),
                        bySink(page, mergingSinks, "logmill_upkeep_total{action=\"merge_files\"")));
    }

    /** A series that a new process does not have yet counts as zero. */
    private static Map<String, Long> bySink(String page, List<String> sinks, String seriesStart) {
        return sinks.stream()
                .collect(Collectors.toMap(
                        sink -> sink,
                        sink -> page.lines()
                                .filter(line -> line.startsWith(seriesStart) && line.contains("sink=\"" + sink + "\""))
                                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                                .sum()));
    }
}
