package io.logmill.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CharStreams;
import io.logmill.config.PipelineDefinition.InvalidText;
import io.logmill.config.format.Delimiters;
import io.logmill.config.lookup.Lookups;
import io.logmill.config.parser.Framing;
import io.logmill.config.parser.ParserDefinition;
import io.logmill.config.parser.ParserLoader;
import io.logmill.config.parser.Presets;
import io.logmill.config.sink.SinkDefinition;
import io.logmill.config.sink.SinkLoader;
import io.logmill.config.sink.SinkSelection;
import io.logmill.config.yaml.ConfigException;
import io.logmill.config.yaml.EnvironmentValues;
import io.logmill.config.yaml.Location;
import io.logmill.config.yaml.YamlMap;
import io.logmill.config.yaml.YamlValue;
import io.logmill.row.Conversion;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a pipeline file. Every problem is a {@link ConfigException}. */
public final class PipelineLoader {
    /** Names of pipelines and sinks go into routes, folder names and metric labels as they are. */
    public static final String NAME = "[A-Za-z0-9][A-Za-z0-9._-]{0,63}";

    public static final String NAME_RULE =
            "Use up to 64 letters, digits, '.', '_' and '-', beginning with a letter or digit.";

    static final List<String> KEYS = List.of(
            "kafka",
            "syslog",
            "buffer",
            "envelope",
            "charset",
            "invalid-text",
            "dialect",
            "files",
            "framing",
            "parser",
            "lookups",
            "columns",
            "filter",
            "transform",
            "policies",
            "on-reject",
            "sinks",
            "dead-letter-retention",
            "tests");

    private static final String ROOT = "the pipeline";
    private static final Pattern EXTENSION = Pattern.compile("(?i)\\.ya?ml$");

    private PipelineLoader() {}

    public static boolean isPipelineFile(Path file) {
        String name = String.valueOf(file.getFileName());
        return !name.startsWith(".") && EXTENSION.matcher(name).find();
    }

    public static boolean isValidName(String name) {
        return name.matches(NAME);
    }

    public static String nameOf(Path file) {
        return EXTENSION.matcher(String.valueOf(file.getFileName())).replaceFirst("");
    }

    public static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (NoSuchFileException e) {
            throw new ConfigException(file + ": there is no such file. Check the path.");
        } catch (IOException e) {
            throw new ConfigException(file + ": cannot be read (" + e + "). Check the path and its permissions.");
        }
    }

    /** A file's content as text, without its byte order mark. */
    public static String textOf(Path file, byte[] content) {
        try {
            return CharStreams.toString(new UnicodeReader(new ByteArrayInputStream(content)));
        } catch (IOException e) {
            throw new Location(file.toString(), 1).error("this is not valid text. Save it as plain UTF-8.");
        }
    }

    /** Loads content that was read from {@code file}, which gives the pipeline its name. */
    public static PipelineDefinition load(Path file, byte[] content) {
        return load(file, content, Plugins.NONE);
    }

    public static PipelineDefinition load(Path file, byte[] content, Plugins plugins) {
        return load(file, () -> readValue(file.toString(), content), plugins);
    }

    /** Loads only what says how text becomes rows, so that it needs no store or script. Every unmatched record is a dead letter. */
    public static PipelineDefinition loadParsing(Path file, byte[] content, Plugins plugins) {
        YamlValue root = readValue(file.toString(), content);
        root.removeKeys(Set.of("kafka", "syslog", "buffer", "lookups", "filter", "transform", "on-reject", "sinks"));
        root.map().find("policies").ifPresent(policies -> policies.removeKeys(Set.of("unmatched-row")));
        return load(file, () -> root, plugins);
    }

    static PipelineDefinition load(Path file, Supplier<YamlValue> content, Plugins plugins) {
        String name = nameOf(file);
        if (!isValidName(name)) {
            throw new ConfigException(file + ": the file's name is the pipeline's name. " + NAME_RULE);
        }
        List<String> warnings = new ArrayList<>();
        YamlMap root = EnvironmentValues.substitute(content.get(), warnings).allowing(KEYS.toArray(String[]::new));
        Conversion.Dialect dialect = root.keyword("dialect", Conversion.Dialect.LOGMILL);
        ParserLoader.Loaded parser = ParserLoader.read(
                root.require("parser", "{type: regex, pattern: '(?<line>.*)'}").map(), dialect, plugins);
        Charset charset = root.find("charset").map(PipelineLoader::readCharset).orElse(UTF_8);
        Framing framing = root.find("framing")
                .map(value -> Framing.read(value, parser.framing()))
                .orElse(parser.framing());
        PipelineDefinition.Kafka kafka = KafkaLoader.read(root, name);
        Policies policies = readPolicies(root);
        if (framing.acrossRequests()) {
            checkAcrossRequests(root.map("framing").location(), kafka, policies);
        }
        List<SinkDefinition> sinks = SinkLoader.read(root.map("sinks"), Presets.expectsLineBreaks(framing), plugins);
        Map<String, SinkSelection> selections = SinkSelection.readAll(root.map("sinks"));
        return new PipelineDefinition(
                name,
                root.location(),
                kafka,
                root.find("syslog").map(SyslogDefinition::read).orElse(null),
                charset,
                root.keyword("invalid-text", InvalidText.REPLACE),
                conversionOf(dialect, parser.definition(), charset),
                FileInput.read(root.map("files")),
                framing,
                root.map("envelope")
                        .allowing("field")
                        .find("field")
                        .map(YamlValue::text)
                        .orElse(null),
                parser.definition(),
                parser.columns(),
                readColumns(root, parser, selections.values()),
                policies,
                sinks,
                root.find("dead-letter-retention").map(YamlValue::duration).orElse(null),
                root.items("tests").stream().map(TestDefinition::read).toList(),
                root.find("filter")
                        .map(value -> new PipelineDefinition.Filter(value.location(), value.text()))
                        .orElse(null),
                root.find("transform")
                        .map(value -> TransformDefinition.read(value.map()))
                        .orElse(null),
                plugins.with(new Lookups(root.map("lookups"), file)),
                selections,
                List.copyOf(warnings));
    }

    /**
     * Returns the lookup files, whose changes count as changes of the pipeline. The list is empty if the pipeline file is too
     * broken to tell.
     */
    public static List<Path> lookupFiles(Path file, byte[] content) {
        try {
            return Lookups.filesOf(
                    EnvironmentValues.substitute(readValue(file.toString(), content), new ArrayList<>())
                            .map("lookups"),
                    file);
        } catch (ConfigException loadingWillSayWhy) {
            return List.of();
        }
    }

    /**
     * Reads the columns. If none are listed and a sink selects only some, the parser supplies them, because that sink's table
     * cannot have them all.
     */
    private static List<ColumnDefinition> readColumns(
            YamlMap root, ParserLoader.Loaded parser, Collection<SinkSelection> selections) {
        return root.find("columns").isEmpty()
                        && selections.stream()
                                .anyMatch(selection -> !selection.columns().isEmpty())
                ? List.of(ColumnDefinition.wildcard(root.location()))
                : ColumnLoader.read(root.items("columns"), parser.columns());
    }

    private static void checkAcrossRequests(
            Location framing, PipelineDefinition.@Nullable Kafka kafka, Policies policies) {
        if (kafka != null && kafka.bufferTopic() != null) {
            throw framing.error(
                    "across-requests keeps unfinished records in the spool, which a Kafka buffer replaces. "
                            + "Remove 'buffer', or have the shippers write to a topic under 'kafka', whose messages are joined anyway.");
        } else if (policies.onReject() == Policies.OnReject.STOP) {
            throw framing.error(
                    "across-requests acknowledges a line before its record is whole, so it cannot refuse the record. "
                            + "Remove on-reject: stop.");
        }
    }

    private static Conversion conversionOf(Conversion.Dialect dialect, ParserDefinition parser, Charset charset) {
        Delimiters delimiters = parser instanceof ParserDefinition.Delimited delimited ? delimited.delimiters() : null;
        return new Conversion(
                dialect,
                delimiters != null,
                delimiters == null || delimiters.style() == Delimiters.Style.CSV
                        ? Conversion.Binary.TEXT
                        : delimiters.binary(),
                charset);
    }

    /** The file as it is written, with the place of each value. */
    public static YamlValue readValue(String file, byte[] content) {
        return new YamlValue(file, ROOT, compose(file, content));
    }

    static YamlMap readRoot(String file, byte[] content) {
        return readValue(file, content).map();
    }

    private static Node compose(String file, byte[] content) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        Node root;
        try {
            root = new Yaml(options).compose(new UnicodeReader(new ByteArrayInputStream(content)));
        } catch (MarkedYAMLException e) {
            Mark mark = e.getProblemMark();
            String context = e.getContext() == null || e.getContextMark() == null
                    ? ""
                    : " (" + e.getContext() + " that begins on line "
                            + (e.getContextMark().getLine() + 1) + ")";
            throw new Location(file, mark == null ? 1 : mark.getLine() + 1)
                    .error("this is not valid YAML: " + e.getProblem() + context
                            + ". Indent with spaces, and put patterns and formats in single quotes.");
        } catch (YAMLException e) {
            throw new Location(file, 1)
                    .error("this is not valid YAML: " + e.getMessage() + ". Save it as plain UTF-8 text.");
        }
        if (root == null) {
            throw new Location(file, 1).error("the file is empty. A pipeline needs at least a 'parser'.");
        }
        return root;
    }

    private static Charset readCharset(YamlValue value) {
        try {
            return Charset.forName(value.text());
        } catch (IllegalArgumentException e) {
            throw value.invalid("Use a charset that Java knows, such as UTF-8, ISO-8859-1, windows-1252 or UTF-16.");
        }
    }

    private static Policies readPolicies(YamlMap root) {
        YamlMap policies = root.map("policies").allowing("unmatched-row", "bad-column-value", "missing-column");
        return new Policies(
                policies.keyword("unmatched-row", Policies.Unmatched.WARN),
                policies.keyword("bad-column-value", Policies.Action.REJECT),
                policies.keyword("missing-column", Policies.Action.REJECT),
                root.keyword("on-reject", Policies.OnReject.DEAD_LETTER));
    }
}
