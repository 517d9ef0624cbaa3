package io.logmill.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** Other products that run in a JVM of their own, because their libraries clash with ours. */
public final class Peers {
    private Peers() {}

    /** The class path that {@code src/test/peers/NAME.xml} describes. Maven fetches it on first use. */
    public static synchronized String classPath(String name) {
        Path listing = Path.of("target", name + ".classpath").toAbsolutePath();
        if (!Files.exists(listing)) {
            Programs.run(
                    "./mvnw",
                    "--batch-mode",
                    "--quiet",
                    "--file",
                    "src/test/peers/" + name + ".xml",
                    "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
                    "-Dmdep.outputFile=" + listing);
        }
        return Unchecked.get(() -> Files.readString(listing));
    }
}
