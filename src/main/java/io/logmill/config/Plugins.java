package io.logmill.config;

import io.logmill.api.Aggregate;
import io.logmill.api.FormatFactory;
import io.logmill.api.ParserFactory;
import io.logmill.api.ScalarFunction;
import io.logmill.config.yaml.ConfigException;
import io.logmill.config.yaml.YamlMap;
import io.logmill.config.yaml.YamlValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the plug-ins offer, by lower-case name. A plug-in wins over a built-in of the same name, so that an upgrade never
 * displaces a plug-in.
 */
public record Plugins(
        Map<String, ParserFactory> parsers,
        Map<String, FormatFactory> formats,
        Map<String, ScalarFunction> functions,
        Map<String, Aggregate<?>> aggregates) {
    public static final Plugins NONE = new Plugins(Map.of(), Map.of(), Map.of(), Map.of());

    /** Adds a function that belongs to one pipeline, unless a plug-in has its name. */
    Plugins with(ScalarFunction own) {
        Map<String, ScalarFunction> all = new TreeMap<>(functions);
        all.putIfAbsent(own.name(), own);
        return new Plugins(parsers, formats, all, aggregates);
    }

    /** Calls a plug-in's factory with the {@code options} of a parser or sink. */
    public static <T> T create(YamlMap owner, Function<Map<String, String>, T> factory) {
        Map<String, String> options = new LinkedHashMap<>();
        owner.map("options")
                .entries()
                .forEach(option ->
                        options.put(option.key().text(), option.value().textOrEmpty()));
        try {
            return factory.apply(options);
        } catch (RuntimeException | LinkageError e) {
            throw owner.location()
                    .error("the plug-in refuses this: " + (e instanceof IllegalArgumentException ? e.getMessage() : e));
        }
    }

    /** The plug-in that a key names, or null if it names one of the built-in choices. */
    public static <T, E extends Enum<E>> @Nullable T find(
            YamlMap owner, String key, Map<String, T> offered, List<E> builtIn) {
        YamlValue value = owner.find(key).orElse(null);
        T plugin =
                value == null ? null : offered.get(value.textOrEmpty().strip().toLowerCase(Locale.ROOT));
        try {
            if (value != null && plugin == null) {
                value.keyword(builtIn);
            }
        } catch (ConfigException unknown) {
            throw new ConfigException(unknown.getMessage()
                    + (offered.isEmpty()
                            ? " A plug-in needs logmill.plugins, or --plugins."
                            : " The plug-ins add " + String.join(", ", offered.keySet()) + "."));
        }
        return plugin;
    }
}
