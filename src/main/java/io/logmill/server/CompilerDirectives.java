package io.logmill.server;

import io.logmill.concurrent.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Keeps the JVM's optimizing compiler away from code that runs at the start or once for each request. On a small machine it
 * otherwise spends its first minutes there, while the code that runs for each line waits for its turn.
 */
public final class CompilerDirectives {
    private CompilerDirectives() {}

    /** Returns at once, and gives the directives to the JVM on another thread. */
    public static void installInBackground() {
        Daemons.named("compiler-directives")
                .newThread(CompilerDirectives::install)
                .start();
    }

    /** Returns whether the JVM took them. Without them it only takes longer to reach its full speed. */
    static boolean install() {
        try (InputStream directives = CompilerDirectives.class.getResourceAsStream("/compiler-directives.json")) {
            Path file = Files.createTempFile("logmill-", ".json");
            try {
                Files.copy(Objects.requireNonNull(directives), file, StandardCopyOption.REPLACE_EXISTING);
                Object answer = ManagementFactory.getPlatformMBeanServer()
                        .invoke(
                                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                                "compilerDirectivesAdd",
                                new Object[] {new String[] {'"' + file.toString() + '"'}},
                                new String[] {String[].class.getName()});
                return answer.toString().contains("directives added");
            } finally {
                Files.delete(file);
            }
        } catch (IOException | JMException notOffered) {
            return false;
        }
    }
}
