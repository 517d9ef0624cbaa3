package io.logmill.runtime.assembly;

import io.logmill.api.Aggregate;
import io.logmill.api.FormatFactory;
import io.logmill.api.ParserFactory;
import io.logmill.api.ScalarFunction;
import io.logmill.config.Plugins;
import io.logmill.config.yaml.ConfigException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what the jars of a folder offer. */
public final class PluginLoader extends URLClassLoader {
    private static final ClassLoader LOGMILL = PluginLoader.class.getClassLoader();

    private PluginLoader(URL[] jars) {
        super("plug-ins", jars, ClassLoader.getPlatformClassLoader());
    }

    /** Prefers a plug-in's own copy of a library to Logmill's. Only the API's interfaces must be the same for both. */
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        boolean isShared = name.startsWith("io.logmill.api.") || name.startsWith("io.logmill.row.");
        return isShared || findResource(name.replace('.', '/') + ".class") == null
                ? LOGMILL.loadClass(name)
                : super.findClass(name);
    }

    /** Loads the plug-ins in a folder. Their jars stay open for as long as the process runs. */
    public static Plugins load(@Nullable String folder) throws IOException {
        if (folder == null || folder.isEmpty()) {
            return Plugins.NONE;
        } else if (!Files.isDirectory(Path.of(folder))) {
            throw new ConfigException("There is no plug-ins folder "
                    + Path.of(folder).toAbsolutePath() + ". Name the folder that holds the jars.");
        }
        List<URL> jars = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of(folder))) {
            for (Path jar : files.filter(
                            file -> String.valueOf(file.getFileName()).matches("(?i)[^.].*\\.jar"))
                    .sorted()
                    .toList()) {
                requireJar(jar);
                jars.add(jar.toUri().toURL());
            }
        }
        PluginLoader loader = new PluginLoader(jars.toArray(URL[]::new));
        try {
            return new Plugins(
                    byName(ServiceLoader.load(ParserFactory.class, loader), ParserFactory::name),
                    byName(ServiceLoader.load(FormatFactory.class, loader), FormatFactory::name),
                    byName(ServiceLoader.load(ScalarFunction.class, loader), ScalarFunction::name),
                    byName(aggregates(loader), Aggregate::name));
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new ConfigException("A plug-in in " + folder + " cannot be loaded: " + e.getMessage()
                    + (e.getCause() == null ? "" : " (" + e.getCause() + ")"));
        }
    }

    /** Checks that a jar can be read, because a class loader would skip a damaged jar without an error. */
    private static void requireJar(Path jar) {
        try {
            new JarFile(jar.toFile()).close();
        } catch (IOException e) {
            throw new ConfigException(jar + " is not a readable jar: " + e.getMessage());
        }
    }

    private static List<Aggregate<?>> aggregates(ClassLoader loader) {
        List<Aggregate<?>> found = new ArrayList<>();
        ServiceLoader.load(Aggregate.class, loader).forEach(found::add);
        return found;
    }

    private static <T> Map<String, T> byName(Iterable<T> offered, Function<T, String> nameOf) {
        Map<String, T> byName = new TreeMap<>();
        for (T plugin : offered) {
            T other = byName.put(nameOf.apply(plugin).toLowerCase(Locale.ROOT), plugin);
            if (other != null) {
                throw new ConfigException("The plug-ins " + other.getClass().getName() + " and "
                        + plugin.getClass().getName() + " are both named " + nameOf.apply(plugin) + ". Remove one.");
            }
        }
        return byName;
    }
}
