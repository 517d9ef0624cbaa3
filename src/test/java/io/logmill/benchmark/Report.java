package io.logmill.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Collects the figures of one run, as a Markdown table. */
final class Report {
    private final List<String> rows = new ArrayList<>();

    interface Work {
        void run() throws Exception;
    }

    static double linesPerSecond(int lines, Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return lines * 1e9 / (System.nanoTime() - start);
    }

    static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    void compare(String what, double ours, String peer, double theirs) {
        add("| %s | %,.0f | %s | %,.0f | %.2f |", what, ours, peer, theirs, ours / theirs);
    }

    void note(String what, String format, Object... figures) {
        add("| " + what + " | " + format + " | | | |", figures);
    }

    private void add(String format, Object... values) {
        rows.add(String.format(Locale.ROOT, format, values));
        System.err.println(rows.get(rows.size() - 1));
    }

    @Override
    public String toString() {
        return "| Lines a second, unless it says otherwise | Logmill | Peer | | Ratio |\n|---|--:|---|--:|--:|\n"
                + String.join("\n", rows);
    }
}
