package io.logmill.config.yaml;

import io.logmill.row.Excerpt;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An immutable set of values that must not be shown, each with the reference that is shown in its place. */
final class HiddenValues {
    static final HiddenValues NONE = new HiddenValues(Map.of());

    private static final String WORD_EDGE = "(?!(?<=\\p{Alnum})\\p{Alnum})";

    /** What {@link Excerpt} puts at the end of a text that it has shortened. */
    private static final String CUT = "...";

    /** Hiding a shorter text would garble messages. */
    private static final int SHORTEST = 4;

    private final Map<String, String> references;
    private final Pattern wholeValues;

    private record Replacement(int start, int end, String reference) {}

    private HiddenValues(Map<String, String> references) {
        this.references = Map.copyOf(references);
        // A reference matches first and stays, so that hiding a text again changes nothing.
        this.wholeValues = Pattern.compile(Stream.concat(
                        Stream.of("\\$\\{env:\\w+"),
                        references.keySet().stream()
                                .sorted(Comparator.comparingInt(String::length).reversed())
                                .map(form -> WORD_EDGE + Pattern.quote(form) + WORD_EDGE))
                .collect(Collectors.joining("|")));
    }

    HiddenValues with(String value, String reference) {
        Map<String, String> more = new HashMap<>(references);
        // Names of tables are put in lower case, folders lose spare slashes, SQL escapes its quotes, and messages
        // escape control characters.
        Stream.of(
                        value,
                        value.toLowerCase(Locale.ROOT),
                        value.strip().replaceAll("(?<!:)/+", "/").replaceFirst("/$", ""))
                .flatMap(form ->
                        Stream.of(form, form.replaceAll("['\\\\]", "\\\\$0"), Excerpt.of(form, Integer.MAX_VALUE)))
                .filter(form -> form.length() >= SHORTEST)
                .forEach(form -> more.putIfAbsent(form, reference));
        return new HiddenValues(more);
    }

    boolean isEmpty() {
        return references.isEmpty();
    }

    String hideIn(String text) {
        // All are found before any is replaced, because one value may hold another.
        List<Replacement> found = findShortenedValues(text);
        wholeValues
                .matcher(text)
                .results()
                .forEach(value -> found.add(new Replacement(
                        value.start(), value.end(), references.getOrDefault(value.group(), value.group()))));
        found.sort(
                Comparator.comparingInt(Replacement::start).thenComparing(Replacement::end, Comparator.reverseOrder()));
        StringBuilder shown = new StringBuilder();
        int done = 0;
        for (Replacement next : found) {
            if (next.start() >= done) {
                shown.append(text, done, next.start()).append(next.reference());
            }
            done = Math.max(done, next.end());
        }
        return shown.append(text, done, text.length()).toString();
    }

    /** Finds the beginnings of values whose rest was cut off. */
    private List<Replacement> findShortenedValues(String text) {
        List<Replacement> found = new ArrayList<>();
        for (int cut = text.indexOf(CUT); cut >= 0; cut = text.indexOf(CUT, cut + 1)) {
            for (Map.Entry<String, String> value : references.entrySet()) {
                int kept = Math.min(cut, value.getKey().length() - 1);
                while (kept >= SHORTEST && !text.regionMatches(cut - kept, value.getKey(), 0, kept)) {
                    kept--;
                }
                if (kept >= SHORTEST) {
                    found.add(new Replacement(cut - kept, cut, value.getValue()));
                }
            }
        }
        return found;
    }
}
