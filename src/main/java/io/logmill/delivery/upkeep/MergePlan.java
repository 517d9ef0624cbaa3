package io.logmill.delivery.upkeep;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Chooses the files of a partition that are worth merging. When nothing is left to merge, a partition has its large files and at
 * most two small ones: one with most of its rows, and one that gathers late rows.
 */
public final class MergePlan {
    /** Keeps a commit small, and the time in which a folder is half swapped short. */
    private static final int MAX_FILES = 1_000;

    private MergePlan() {}

    /** Only such files are ever rewritten. */
    public static boolean isSmall(long bytes, long targetBytes) {
        return bytes < targetBytes / 2;
    }

    /** Returns groups that each become one file. They keep the order of the small files that are given. */
    public static <T> List<List<T>> of(List<T> small, ToLongFunction<T> bytes, long targetBytes) {
        List<T> chosen = new ArrayList<>(small);
        if (chosen.size() > 1
                && sparesLargest(small.stream().mapToLong(bytes).sorted().toArray())) {
            chosen.remove(Collections.max(chosen, Comparator.comparingLong(bytes)));
        }
        List<List<T>> groups = new ArrayList<>();
        List<T> group = new ArrayList<>();
        long groupBytes = 0;
        for (T file : chosen) {
            if (group.size() == MAX_FILES || groupBytes + bytes.applyAsLong(file) > targetBytes) {
                groups.add(group);
                group = new ArrayList<>();
                groupBytes = 0;
            }
            group.add(file);
            groupBytes += bytes.applyAsLong(file);
        }
        groups.add(group);
        return groups.stream().filter(files -> files.size() > 1).toList();
    }

    /**
     * Late rows gather in the second largest file, which is rewritten each time. The least is rewritten in all if it joins the largest
     * once its size reaches the geometric mean of the largest and the newcomers.
     */
    private static boolean sparesLargest(long[] ascending) {
        double largest = (double) ascending[ascending.length - 1];
        double newcomers =
                (double) Arrays.stream(ascending, 0, ascending.length - 2).sum();
        double others = newcomers + (double) ascending[ascending.length - 2];
        return others < largest / 4 && (newcomers == 0 || others * others < largest * newcomers);
    }
}
