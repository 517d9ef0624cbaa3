package io.logmill.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.logmill.config.yaml.YamlMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Keeps the secrets of a pipeline file out of what is shown. A secret is recognised by its key, either in the file or inside a URL. */
public final class Secrets {
    private static final String HIDDEN = "HIDDEN";
    private static final String KEY =
            "(?i:[\\w.-]*(?:secret|password|passwd|pwd|token|credential|authorization|cookie|[._-]key|apikey|signature)(?:[._-](?:key|id))?)";
    private static final Pattern SECRET_KEY =
            Pattern.compile(KEY + "|(?i:header\\..*|.*(?:sas-token|connection-string).*)");
    private static final Pattern IN_ADDRESS =
            Pattern.compile("(?<=://)[^/@\\s:]*:([^/\\s]+)@|[?&;]" + KEY + "=([^&;\\s'\"]+)");

    /** The shortest secret that is hidden in messages. Hiding a shorter text would garble them. */
    private static final int SHORTEST = 4;

    private Secrets() {}

    /** The secrets among some settings, longest first. A credential such as "id:secret" counts as a whole and by its second part. */
    public static List<String> among(Map<String, String> settings) {
        List<String> found = new ArrayList<>();
        settings.forEach((key, value) -> {
            if (SECRET_KEY.matcher(key).matches()) {
                found.addAll(List.of(value, value.replaceFirst("^(?i:bearer |basic |[^:]*:)", "")));
            }
            IN_ADDRESS
                    .matcher(value)
                    .results()
                    .forEach(match -> found.add(match.group(match.group(1) == null ? 2 : 1)));
        });
        return found.stream()
                .filter(secret -> secret.length() >= SHORTEST)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** Hides the secrets in a text. It also hides bearer tokens, which a server may have issued. */
    public static String hide(List<String> secrets, String text) {
        return secrets.stream()
                .reduce(
                        text.replaceAll("\\bBearer [^\\s\"']+", "Bearer " + HIDDEN),
                        (rest, secret) -> rest.replace(secret, HIDDEN));
    }

    /** A pipeline file's text without the secrets of its sinks. Every line keeps its number. */
    public static String hideIn(String file, String text) {
        StringBuilder shown = new StringBuilder(text);
        NavigableMap<Integer, ScalarNode> secrets = new TreeMap<>();
        secretsOf(file, text).values().forEach(secret -> secrets.put(startOf(secret, text), secret));
        secrets.descendingMap().forEach((start, secret) -> {
            String anchor = secret.getAnchor() == null ? "" : "&" + secret.getAnchor() + " ";
            shown.replace(start, endOf(secret, text), anchor + HIDDEN + lineEndsOf(sourceOf(secret, text)));
        });
        return shown.toString();
    }

    /** Undoes {@link #hideIn} in an edited text: each hidden value that is still under its keys gets its secret back. */
    public static String restore(String file, String edited, String original) {
        Map<List<String>, ScalarNode> values = valuesOfSinks(file, edited);
        NavigableMap<Integer, Map.Entry<ScalarNode, String>> places = new TreeMap<>();
        secretsOf(file, original).forEach((keys, secret) -> {
            ScalarNode shown = values.get(keys);
            if (shown != null && shown.getValue().equals(HIDDEN)) {
                places.put(startOf(shown, edited), Map.entry(shown, sourceOf(secret, original)));
            }
        });
        StringBuilder restored = new StringBuilder(edited);
        places.descendingMap().forEach((start, place) -> {
            int end = endOf(place.getKey(), edited);
            String padding = lineEndsOf(place.getValue());
            restored.replace(start, edited.startsWith(padding, end) ? end + padding.length() : end, place.getValue());
        });
        return restored.toString();
    }

    /** Finds the secret values. A value that an alias repeats under several keys is a secret if any of those keys marks it as one. */
    private static Map<List<String>, ScalarNode> secretsOf(String file, String text) {
        return Maps.filterEntries(valuesOfSinks(file, text), entry -> {
            String value = entry.getValue().getValue();
            // A value that names an environment variable is no secret itself.
            return (SECRET_KEY.matcher(Iterables.getLast(entry.getKey())).matches()
                            || IN_ADDRESS.matcher(value).find())
                    && !value.startsWith("env:")
                    && !value.matches("(?:\\$\\{env:\\w+})?");
        });
    }

    /** Each single value below {@code sinks}, by the keys that lead to it. An unknown key counts too, since it may be a misspelt {@code sinks}. */
    private static Map<List<String>, ScalarNode> valuesOfSinks(String file, String text) {
        Map<List<String>, ScalarNode> values = new HashMap<>();
        Set<Node> visited = Sets.newIdentityHashSet();
        for (YamlMap.Entry entry :
                PipelineLoader.readRoot(file, text.getBytes(UTF_8)).entries()) {
            String key = entry.key().text().toLowerCase(Locale.ROOT);
            if (key.equals("sinks") || !PipelineLoader.KEYS.contains(key)) {
                collect(entry.value().node(), List.of(key), values, visited);
            }
        }
        return values;
    }

    private static void collect(Node node, List<String> keys, Map<List<String>, ScalarNode> values, Set<Node> visited) {
        if (node instanceof ScalarNode scalar) {
            // A file with a repeated key does not load, but each of that key's values must still be hidden.
            values.put(
                    values.containsKey(keys)
                            ? below(List.of(String.valueOf(values.size())), keys.get(keys.size() - 1))
                            : keys,
                    scalar);
        } else if (node instanceof MappingNode mapping && visited.add(node)) {
            for (NodeTuple entry : mapping.getValue()) {
                String name = entry.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "";
                collect(entry.getValueNode(), below(keys, name), values, visited);
            }
        }
    }

    private static List<String> below(List<String> keys, String key) {
        return Stream.concat(keys.stream(), Stream.of(key)).toList();
    }

    private static int startOf(Node node, String text) {
        return text.offsetByCodePoints(0, node.getStartMark().getIndex());
    }

    private static int endOf(Node node, String text) {
        return text.offsetByCodePoints(0, node.getEndMark().getIndex());
    }

    private static String sourceOf(Node node, String text) {
        return text.substring(startOf(node, text), endOf(node, text));
    }

    private static String lineEndsOf(String text) {
        return text.replaceAll("[^\\r\\n]", "");
    }
}
