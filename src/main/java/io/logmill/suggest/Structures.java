package io.logmill.suggest;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Finds the fields of a sample that is JSON, key-value pairs or delimited text. */
final class Structures {
    private static final int MAX_COLUMNS = 200;
    private static final int MAX_DEPTH = 4;
    private static final String LENIENT = "policies: {missing-column: ignore}\n";
    private static final Pattern PAIR =
            Pattern.compile("\\G\\s*+([\\p{L}_@][\\p{L}\\p{N}_.@/-]*+)(=(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|\\S*+))?");
    /** A comma before the milliseconds of a log line's time separates no fields. */
    private static final Pattern NOT_DELIMITED = Pattern.compile("^[^,;|\t]*:\\d\\d,\\d{3}[ \\]]");

    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");
    private static final Pattern HEADING = Pattern.compile("[\\p{L}_#@][\\p{L}\\p{N} _.()/%#?&\\p{Sc}-]{0,40}");

    private final Sample sample;

    Structures(Sample sample) {
        this.sample = sample;
    }

    /** A pipeline for each structure that the sample may have, the likeliest first. */
    List<String> pipelines() throws IOException {
        List<String> pipelines = new ArrayList<>();
        addKeyed("parser: {type: json}\n", jsonPaths(), pipelines);
        addKeyed("parser: {type: key-value}\n", pairKeys(), pipelines);
        if (pipelines.isEmpty()
                && 2
                                * sample.lines().stream()
                                        .filter(NOT_DELIMITED.asPredicate())
                                        .count()
                        < sample.lines().size()) {
            for (char separator : "\t\u0001|;,".toCharArray()) {
                addDelimited(separator, pipelines);
            }
        }
        return pipelines;
    }

    private List<String> jsonPaths() {
        Set<String> paths = new LinkedHashSet<>();
        int objects = 0;
        for (String line : sample.lines()) {
            objects += addPathsOf(line, paths) ? 1 : 0;
        }
        return 2 * objects >= sample.lines().size() ? List.copyOf(paths) : List.of();
    }

    private static boolean addPathsOf(String line, Set<String> paths) {
        try {
            boolean isObject = line.stripLeading().startsWith("{");
            if (isObject) {
                addPaths("", JsonMapper.shared().readTree(line), 1, paths);
            }
            return isObject;
        } catch (JacksonException notJson) {
            return false;
        }
    }

    private static void addPaths(String prefix, JsonNode object, int depth, Set<String> paths) {
        object.forEachEntry((key, value) -> {
            if (value.isObject() && !value.isEmpty() && depth < MAX_DEPTH) {
                addPaths(prefix + key + ".", value, depth + 1, paths);
            } else if (key.codePoints().anyMatch(Character::isLetterOrDigit)) {
                paths.add(prefix + key);
            }
        });
    }

    private List<String> pairKeys() {
        Set<String> keys = new LinkedHashSet<>();
        int fitting = 0;
        for (String line : sample.lines()) {
            List<MatchResult> words = PAIR.matcher(line).results().toList();
            List<String> named = words.stream()
                    .filter(word -> word.group(2) != null)
                    .map(word -> word.group(1))
                    .toList();
            if (2 * named.size() > words.size() && words.get(0).group(2) != null) {
                keys.addAll(named);
                fitting++;
            }
        }
        return 2 * fitting >= sample.lines().size() ? List.copyOf(keys) : List.of();
    }

    private void addKeyed(String parser, List<String> found, List<String> pipelines) throws IOException {
        // A path that begins with "meta." would be taken for Logmill's own metadata.
        List<String> fields = found.stream()
                .limit(MAX_COLUMNS)
                .map(path -> path.replaceFirst("(?i)^(meta)\\.", "[$1]."))
                .toList();
        if (!fields.isEmpty()) {
            List<List<Optional<String>>> rows = sample.rows(parser + LENIENT + ColumnList.asStrings(fields));
            pipelines.add(parser + ColumnList.inferred(fields, rows) + LENIENT);
        }
    }

    private void addDelimited(char separator, List<String> pipelines) throws IOException {
        int width = sample.lines().stream()
                .collect(Collectors.groupingBy(
                        line -> 1
                                + (int) QUOTED.matcher(line)
                                        .replaceAll("")
                                        .chars()
                                        .filter(next -> next == separator)
                                        .count(),
                        TreeMap::new,
                        Collectors.counting()))
                .descendingMap()
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .orElseThrow()
                .getKey();
        if (width < 2 || width > MAX_COLUMNS) {
            return;
        }
        String parser = "parser: {type: delimited, fields-terminated-by: '"
                + (separator == '\t' ? "\\t" : separator == 1 ? "\\001" : String.valueOf(separator)) + "'";
        List<String> numbers =
                IntStream.rangeClosed(1, width).mapToObj(Integer::toString).toList();
        List<List<Optional<String>>> rows = sample.rows(parser + "}\n" + ColumnList.asStrings(numbers));
        if (rows.size() > 1 && isHeader(rows)) {
            List<String> headings =
                    rows.get(0).stream().map(cell -> cell.orElseThrow().strip()).toList();
            List<List<Optional<String>>> data =
                    rows.stream().filter(row -> !row.equals(rows.get(0))).toList();
            pipelines.add(parser + ", header: true} # if the first line is data, remove header\n"
                    + ColumnList.inferred(headings, data));
        } else if (!rows.isEmpty()) {
            List<String> names =
                    numbers.stream().map(number -> "field_" + number).toList();
            pipelines.add(parser + "}\n" + ColumnList.inferred(names, rows));
        }
    }

    /** Headings are distinct words that do not come again in their columns. */
    private static boolean isHeader(List<List<Optional<String>>> rows) {
        List<Optional<String>> first = rows.get(0);
        return Set.copyOf(first).size() == first.size()
                && first.stream()
                        .allMatch(
                                cell -> HEADING.matcher(cell.orElse("").strip()).matches())
                && rows.stream()
                        .filter(row -> !row.equals(first))
                        .noneMatch(row -> IntStream.range(0, first.size())
                                .anyMatch(cell -> row.get(cell).equals(first.get(cell))));
    }
}
