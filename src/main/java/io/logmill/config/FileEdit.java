package io.logmill.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.config.parser.ParserLoader;
import io.logmill.config.yaml.YamlMap;
import io.logmill.config.yaml.YamlValue;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change to a pipeline file that came over HTTP. It may alter how text becomes rows. It may not alter what the pipeline runs,
 * reads or writes to, so that an admin token does not give control of the machine.
 */
public final class FileEdit {
    private static final List<String> EDITABLE = Stream.concat(
                    EditableKeys.KEYS.stream(), Stream.of("charset", "tests"))
            .toList();
    /**
     * Finds a call of {@code secret}. In an expression, only white space or a comment can stand between a function's name and its
     * bracket.
     */
    private static final Pattern CALL_OF_SECRET = Pattern.compile("(?i)\\bsecret\\s*(?:\\(|//)");

    private final String text;
    private final YamlMap before;
    private final YamlMap shown;
    private final YamlMap sent;
    private final YamlMap after;

    /**
     * Throws {@link ConfigException} if either text is not YAML, or the edit has an unknown key.
     *
     * @param original the file as it is stored, or null for a new pipeline
     * @param edited the new file, in which the secrets may still be hidden
     */
    public FileEdit(Path file, @Nullable String original, String edited) {
        String name = file.toString();
        this.text = original == null ? edited : Secrets.restore(name, edited, original);
        this.before = read(name, original == null ? "{}" : original);
        this.shown = original == null ? before : read(name, Secrets.hideIn(name, original));
        this.sent = read(name, edited).allowing(PipelineLoader.KEYS.toArray(String[]::new));
        this.after = read(name, text);
    }

    private static YamlMap read(String file, String text) {
        return PipelineLoader.readRoot(file, text.getBytes(UTF_8));
    }

    /** The new file with its secrets. */
    public String text() {
        return text;
    }

    /** The top-level keys whose values differ. A change of an anchored value also changes the keys that hold its aliases. */
    public List<String> changedKeys() {
        return PipelineLoader.KEYS.stream()
                .filter(key -> !isSame(before, after, key))
                .toList();
    }

    /** Says why the edit is not allowed. It is empty if the edit is allowed. */
    public Optional<String> objection() {
        for (String key : PipelineLoader.KEYS) {
            boolean isChanged = !isSame(before, after, key);
            // Replacing a hidden secret counts as a change even if the value is right, so that no reply confirms a
            // guess.
            if (!EDITABLE.contains(key) && (isChanged || !isSame(shown, sent, key))) {
                return Optional.of("The edit changes '" + key + "'. Only these keys can be saved here: "
                        + String.join(", ", EDITABLE) + ".");
            } else if (isChanged && !isSame(sent, after, key)) {
                return Optional.of("The edit uses a sink's secret in '" + key + "'.");
            }
        }
        if (!filesAndOptionsOf(before).containsAll(filesAndOptionsOf(after))) {
            return Optional.of(
                    "The edit changes a parser's 'patterns-dir' or a plug-in's 'options', which can name files to read.");
        } else if (!callsOfSecretIn(before).containsAll(callsOfSecretIn(after))) {
            return Optional.of("The edit adds or changes a column that calls secret().");
        }
        return Optional.empty();
    }

    private static boolean isSame(YamlMap first, YamlMap second, String key) {
        return plain(first, key).equals(plain(second, key));
    }

    private static Optional<Object> plain(YamlMap map, String key) {
        return map.find(key).map(YamlValue::plain);
    }

    private static Set<Object> filesAndOptionsOf(YamlMap root) {
        Set<Object> found = new HashSet<>();
        YamlMap parser = root.map("parser");
        for (int depth = 0; depth < ParserLoader.MAX_CHAIN; depth++, parser = parser.map("then")) {
            parser.items("patterns-dir").forEach(folder -> found.add(folder.plain()));
            if (parser.find("options").isPresent()) {
                found.add(List.of(plain(parser, "type"), plain(parser, "options")));
            }
        }
        return found;
    }

    private static Set<Object> callsOfSecretIn(YamlMap root) {
        return root.items("columns").stream()
                .filter(column -> !column.isScalar())
                .map(YamlValue::map)
                .filter(column -> column.find("expr")
                        .filter(expr -> CALL_OF_SECRET.matcher(expr.text()).find())
                        .isPresent())
                .map(column -> List.of(plain(column, "name"), plain(column, "expr")))
                .collect(Collectors.toSet());
    }
}
