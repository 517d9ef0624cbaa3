package io.logmill.config.yaml;

import io.logmill.row.Excerpt;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Replaces {@code ${env:NAME}} in a pipeline file, and keeps the values out of whatever the process shows afterwards. */
public final class EnvironmentValues {
    private static final Set<String> SECTIONS = Set.of("sinks", "kafka", "buffer", "syslog", "lookups");
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(env:)?([^}]*)}");
    private static final Pattern NAME_AND_DEFAULT = Pattern.compile("(?s)([A-Za-z_]\\w*)(?::-(.*))?");

    /** The environment belongs to the process, and so does this. */
    private static volatile HiddenValues hidden = HiddenValues.NONE;

    private final String file;
    private final List<String> warnings;
    private final IdentityHashMap<Node, Node> copies = new IdentityHashMap<>();

    /** A value in which something was replaced. */
    static final class Replaced extends ScalarNode {
        final String written;

        Replaced(ScalarNode original, String value) {
            super(Tag.STR, value, original.getStartMark(), original.getEndMark(), original.getScalarStyle());
            this.written = original.getValue();
        }
    }

    private EnvironmentValues(String file, List<String> warnings) {
        this.file = file;
        this.warnings = warnings;
    }

    /** Copies what it changes, since an alias elsewhere may share a node. It adds to {@code warnings}. */
    public static YamlMap substitute(YamlValue root, List<String> warnings) {
        EnvironmentValues values = new EnvironmentValues(root.file(), warnings);
        return new YamlMap(
                root,
                root.map().entries().stream()
                        .map(entry -> new NodeTuple(
                                entry.key().node(),
                                SECTIONS.contains(entry.key().text().toLowerCase(Locale.ROOT))
                                        ? values.copy(entry.value().node())
                                        : entry.value().node()))
                        .toList());
    }

    private Node copy(Node node) {
        Node known = copies.get(node);
        if (known != null) {
            return known;
        } else if (node instanceof MappingNode mapping) {
            List<NodeTuple> entries = new ArrayList<>();
            Node copy = new MappingNode(
                    node.getTag(), true, entries, node.getStartMark(), node.getEndMark(), mapping.getFlowStyle());
            copies.put(node, copy);
            mapping.getValue()
                    .forEach(entry -> entries.add(
                            isExpression(entry)
                                    ? entry
                                    : new NodeTuple(entry.getKeyNode(), copy(entry.getValueNode()))));
            return copy;
        } else if (node instanceof SequenceNode list) {
            List<Node> items = new ArrayList<>();
            Node copy = new SequenceNode(
                    node.getTag(), true, items, node.getStartMark(), node.getEndMark(), list.getFlowStyle());
            copies.put(node, copy);
            list.getValue().forEach(item -> items.add(copy(item)));
            return copy;
        }
        return node instanceof ScalarNode scalar ? replaceIn(scalar) : node;
    }

    private static boolean isExpression(NodeTuple entry) {
        return entry.getKeyNode() instanceof ScalarNode key
                && key.getValue().equalsIgnoreCase("filter")
                && entry.getValueNode() instanceof ScalarNode;
    }

    private Node replaceIn(ScalarNode scalar) {
        Location location = new Location(file, scalar.getStartMark().getLine() + 1);
        String value = REFERENCE
                .matcher(scalar.getValue())
                .replaceAll(reference -> Matcher.quoteReplacement(valueOf(reference, scalar.getValue(), location)));
        return value.equals(scalar.getValue()) ? scalar : new Replaced(scalar, value);
    }

    private String valueOf(MatchResult reference, String written, Location location) {
        Matcher parts = NAME_AND_DEFAULT.matcher(reference.group(2));
        if (reference.group(1) == null) {
            if (parts.matches()) {
                warnings.add(location + ": " + reference.group()
                        + " is taken as it is written. To read the environment, write ${env:" + reference.group(2)
                        + "}.");
            }
            return reference.group();
        } else if (!parts.matches()) {
            throw location.error(Excerpt.quote(reference.group())
                    + " names no variable. Write ${env:NAME} or ${env:NAME:-default}.");
        }
        String name = parts.group(1);
        String value = System.getenv(name);
        if (parts.group(2) != null && (value == null || value.isEmpty())) {
            return parts.group(2);
        } else if (value == null) {
            throw location.error("the environment variable " + name
                    + " is not set. Set it, or give a default, as in ${env:" + name + ":-default}.");
        }
        String before = written.substring(0, reference.start()).replaceFirst("(?s).*?(\\p{Alnum}*)$", "$1");
        String after = written.substring(reference.end()).replaceFirst("(?s)\\P{Alnum}.*", "");
        remember(value, "${env:" + name + "}");
        // Only whole words are hidden, so a value that is part of a word is remembered with the rest of it.
        remember(before + value + after, before + "${env:" + name + "}" + after);
        return value;
    }

    private static synchronized void remember(String value, String reference) {
        hidden = hidden.with(value, reference);
    }

    public static boolean hidesAny() {
        return !hidden.isEmpty();
    }

    /** The text with {@code ${env:NAME}} in place of each value that a pipeline has read. */
    public static String hide(String text) {
        return hidesAny() ? hidden.hideIn(text) : text;
    }
}
