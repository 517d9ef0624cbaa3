package io.logmill.storage;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;

/** The process's HDFS clients, configured by the files in {@code HADOOP_CONF_DIR}. */
final class HadoopClients {
    private static final Configuration CONFIGURATION = load(System.getenv("HADOOP_CONF_DIR"));

    private HadoopClients() {}

    static FileSystem fileSystem(URI uri) throws IOException {
        try {
            return Credentials.asHdfsUser(() -> FileSystem.get(uri, CONFIGURATION));
        } catch (IllegalArgumentException e) {
            throw new IOException(
                    "Cannot reach " + uri + ": " + e.getMessage()
                            + ". If that is a name service, set HADOOP_CONF_DIR to the folder with its hdfs-site.xml.",
                    e);
        }
    }

    static Configuration configuration() {
        return CONFIGURATION;
    }

    private static Configuration load(@Nullable String folder) {
        Configuration configuration = new Configuration();
        for (String name : List.of("core-site.xml", "hdfs-site.xml")) {
            if (folder != null && Files.exists(Path.of(folder, name))) {
                configuration.addResource(
                        new org.apache.hadoop.fs.Path(Path.of(folder, name).toUri()));
            }
        }
        // Hadoop's own shutdown hook would close the clients while open files are still being committed.
        configuration.setBoolean("fs.automatic.close", false);
        configuration.setBoolean("fs.hdfs.impl.disable.cache", false);

        // Hadoop's default of a minute is too slow to try again when a ticket is about to end.
        configuration.setInt("hadoop.kerberos.min.seconds.before.relogin", 5);
        return configuration;
    }
}
