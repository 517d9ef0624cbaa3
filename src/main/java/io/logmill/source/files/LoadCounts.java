package io.logmill.source.files;

import io.logmill.pipeline.Outcome;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** How far a backfill is, and what it has done. Any thread may read it. */
public final class LoadCounts {
    private final int files;
    private final long bytes;
    private final Map<Outcome, Long> records = new EnumMap<>(Outcome.class);
    private final List<String> failures = new ArrayList<>();
    private final List<String> firstProblems = new ArrayList<>();
    private int filesDone;
    private long bytesDone;
    private long loadedBefore;

    LoadCounts(int files, long bytes) {
        this.files = files;
        this.bytes = bytes;
    }

    synchronized void advance(long moreBytes) {
        bytesDone += moreBytes;
    }

    synchronized void finish(Map<Outcome, Long> outcomes, long recordsLoadedBefore) {
        outcomes.forEach((outcome, count) -> records.merge(outcome, count, Long::sum));
        loadedBefore += recordsLoadedBefore;
        filesDone++;
    }

    synchronized void fail(String why) {
        failures.add(why);
    }

    synchronized void noteProblem(String problem) {
        if (firstProblems.size() < 5) {
            firstProblems.add(problem);
        }
    }

    public int files() {
        return files;
    }

    public synchronized int filesDone() {
        return filesDone;
    }

    /** From 0 to 1. */
    public synchronized double progress() {
        return bytes == 0 ? 1 : (double) bytesDone / bytes;
    }

    /** In the files that were finished, without the records that every sink had before. */
    public synchronized long records(Outcome outcome) {
        return records.getOrDefault(outcome, 0L);
    }

    public synchronized long loadedBefore() {
        return loadedBefore;
    }

    public synchronized List<String> failures() {
        return List.copyOf(failures);
    }

    /** The first dead letter or unset column of a few files. */
    public synchronized List<String> firstProblems() {
        return List.copyOf(firstProblems);
    }
}
