package io.logmill.runtime.kafka;

import io.logmill.storage.Folder;
import io.logmill.storage.LocalFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** The file that lists the buffer topics in which a pipeline's requests may wait, each with its consumer group. */
public final class KnownBuffers {
    private static final String FOLDER = "kafka-buffers";
    private static final String SUFFIX = ".v1";

    /** Guards the file, because two versions of a pipeline use it during a reload. */
    private static final Object TURN = new Object();

    private final Folder folder;
    private final Path file;

    KnownBuffers(Path dataFolder, String pipeline) {
        this.folder = new LocalFolder(dataFolder.resolve(FOLDER));
        this.file = dataFolder.resolve(FOLDER).resolve(pipeline + SUFFIX);
    }

    /** The pipelines that have such a file. */
    public static List<String> pipelines(Path dataFolder) throws IOException {
        return new LocalFolder(dataFolder.resolve(FOLDER))
                .list("").stream()
                        .map(Folder.Entry::name)
                        .filter(name -> name.endsWith(SUFFIX))
                        .map(name -> name.substring(0, name.length() - SUFFIX.length()))
                        .toList();
    }

    /** Returns the consumer group of each topic. */
    Map<String, String> read() throws IOException {
        Properties stored = new Properties();
        synchronized (TURN) {
            if (Files.exists(file)) {
                try (InputStream in = Files.newInputStream(file)) {
                    stored.load(in);
                } catch (IllegalArgumentException e) {
                    throw new IOException(file + " is damaged. Each of its lines should be TOPIC=GROUP.", e);
                }
            }
        }
        Map<String, String> groups = new TreeMap<>();
        stored.stringPropertyNames().forEach(topic -> groups.put(topic, stored.getProperty(topic)));
        return groups;
    }

    void add(String topic, String group) throws IOException {
        synchronized (TURN) {
            Map<String, String> groups = read();
            if (!group.equals(groups.put(topic, group))) {
                write(groups);
            }
        }
    }

    void remove(String topic) throws IOException {
        synchronized (TURN) {
            Map<String, String> groups = read();
            if (groups.remove(topic) != null) {
                write(groups);
            }
        }
    }

    private void write(Map<String, String> groups) throws IOException {
        if (groups.isEmpty()) {
            Files.delete(file);
            return;
        }
        Properties stored = new Properties();
        stored.putAll(groups);
        String temporary = file.getFileName() + ".tmp";
        folder.delete(temporary);
        try (OutputStream out = folder.create(temporary)) {
            stored.store(out, "Buffer topics that may hold requests, each with its consumer group");
        }
        Files.move(file.resolveSibling(temporary), file, StandardCopyOption.ATOMIC_MOVE);
        folder.sync("");
    }
}
