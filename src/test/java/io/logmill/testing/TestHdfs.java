package io.logmill.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;

/** One real HDFS for all tests of a run: a DataNode, and a standby and an active NameNode. */
public final class TestHdfs {
    public static final String NAME_SERVICE = "logs";

    /** The second, so that a client of the name service has to fail over. */
    public static final int ACTIVE = 1;

    private static MiniDFSCluster cluster;
    private static String address;

    private TestHdfs() {}

    public static synchronized MiniDFSCluster cluster() {
        if (cluster == null) {
            cluster = Unchecked.get(TestHdfs::start);
            address = "hdfs://127.0.0.1:" + cluster.getNameNodePort(ACTIVE);
        }
        return cluster;
    }

    private static MiniDFSCluster start() throws IOException {
        Configuration configuration = new Configuration();
        configuration.setInt("dfs.heartbeat.interval", 1);
        configuration.setInt("dfs.namenode.safemode.extension", 0);
        configuration.setInt("dfs.ha.log-roll.period", -1);
        Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "hdfs-")
                .toAbsolutePath();
        MiniDFSNNTopology topology = new MiniDFSNNTopology()
                .addNameservice(new MiniDFSNNTopology.NSConf(NAME_SERVICE)
                        .addNN(new MiniDFSNNTopology.NNConf("first"))
                        .addNN(new MiniDFSNNTopology.NNConf("second")));
        MiniDFSCluster started = new MiniDFSCluster.Builder(configuration, folder.toFile())
                .nnTopology(topology)
                .numDataNodes(1)
                .build();
        started.waitActive();
        started.transitionToActive(ACTIVE);
        return started;
    }

    /** The URI of a folder that no other test uses. */
    public static String newFolder() {
        cluster();
        return address + "/" + Names.unique("table");
    }

    /** Writes a folder for HADOOP_CONF_DIR that defines the name service. */
    public static Path writeClientConfiguration(Path folder) throws IOException {
        Configuration site = new Configuration(false);
        site.set("dfs.nameservices", NAME_SERVICE);
        site.set("dfs.ha.namenodes." + NAME_SERVICE, "first,second");
        site.set(
                "dfs.namenode.rpc-address." + NAME_SERVICE + ".first",
                "127.0.0.1:" + cluster().getNameNodePort(0));
        site.set(
                "dfs.namenode.rpc-address." + NAME_SERVICE + ".second",
                "127.0.0.1:" + cluster().getNameNodePort(1));
        site.set(
                "dfs.client.failover.proxy.provider." + NAME_SERVICE,
                "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
        try (OutputStream out =
                Files.newOutputStream(Files.createDirectories(folder).resolve("hdfs-site.xml"))) {
            site.writeXml(out);
        }
        return folder;
    }

    /** Copies the files of a folder, except Logmill's own state, with Hadoop's client, for DuckDB to read. */
    public static Path download(String uri, Path scratch) {
        return Unchecked.get(() -> {
            Path copy = Files.createTempDirectory(scratch, "hdfs-");
            copy(
                    FileSystem.get(URI.create(address), new Configuration()),
                    new org.apache.hadoop.fs.Path(URI.create(uri).getPath()),
                    copy);
            return copy;
        });
    }

    public static void copy(FileSystem hdfs, org.apache.hadoop.fs.Path folder, Path target) throws IOException {
        if (!hdfs.exists(folder)) {
            return;
        }
        for (org.apache.hadoop.fs.FileStatus entry : hdfs.listStatus(folder)) {
            Path local = target.resolve(entry.getPath().getName());
            if (entry.isFile()) {
                try (InputStream in = hdfs.open(entry.getPath())) {
                    Files.copy(in, local);
                }
            } else if (!local.endsWith("_logmill")) {
                copy(hdfs, entry.getPath(), Files.createDirectory(local));
            }
        }
    }
}
