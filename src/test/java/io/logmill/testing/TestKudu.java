package io.logmill.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kudu.ColumnSchema;
import org.apache.kudu.client.CreateTableOptions;
import org.apache.kudu.client.KuduClient;
import org.apache.kudu.client.KuduException;
import org.apache.kudu.client.KuduTable;
import org.apache.kudu.client.RowResult;
import org.apache.kudu.test.cluster.KuduBinaryLocator;
import org.apache.kudu.test.cluster.MiniKuduCluster;

/** One real Kudu cluster for all tests of a run. */
public final class TestKudu {
    private static MiniKuduCluster cluster;
    private static String masters;
    private static KuduClient client;

    private TestKudu() {}

    public static synchronized String masters() {
        if (masters == null) {
            masters = Containers.areInUse() ? Containers.startKudu() : cluster().getMasterAddressesAsString();
        }
        return masters;
    }

    /** The local processes, for tests that stop them. */
    public static synchronized MiniKuduCluster cluster() {
        if (cluster == null) {
            cluster = Unchecked.get(() -> builder(false).build());
            Runtime.getRuntime().addShutdownHook(new Thread(cluster::shutdown));
        }
        return cluster;
    }

    /** The bundled Kerberos library binds to the system's and dies, unless it comes first in the search. With a KDC, whose programs inherit that search path, it is deleted instead. */
    public static synchronized MiniKuduCluster.MiniKuduClusterBuilder builder(boolean systemKerberos)
            throws IOException {
        if (System.getProperty("kuduBinDir") == null) {
            Path home = Path.of(KuduBinaryLocator.findBinary("kudu").exePath())
                    .getParent()
                    .getParent();
            Path launcher = Files.createDirectory(home.resolve("launcher")).resolve("kudu");
            String libraries = systemKerberos
                    ? "rm -f lib/libkrb5* lib/libk5crypto* lib/libgssapi_krb5*"
                    : "export LD_LIBRARY_PATH=\"$PWD/lib\"";
            Files.writeString(launcher, """
                    #!/bin/sh
                    cd "$(dirname "$0")/.." || exit
                    %s
                    SASL_PATH="$PWD/lib/sasl2" exec bin/kudu "$@"
                    """.formatted(libraries));
            assertThat(launcher.toFile().setExecutable(true)).isTrue();
            System.setProperty("kuduBinDir", launcher.getParent().toString());
        }
        return new MiniKuduCluster.MiniKuduClusterBuilder()
                .numMasterServers(1)
                .numTabletServers(1)
                .addMasterServerFlag("--default_num_replicas=1")
                // The mini cluster's own keys are too short for the JDK to accept.
                .addMasterServerFlag("--ipki_ca_key_size=2048")
                .addMasterServerFlag("--ipki_server_key_size=2048")
                .addTabletServerFlag("--ipki_server_key_size=2048");
    }

    public static synchronized KuduClient client() {
        if (client == null) {
            client = new KuduClient.KuduClientBuilder(masters()).build();
        }
        return client;
    }

    /** Creates a table from columns such as "id int32 key" or "name string required", and returns its name. */
    public static String createTable(String... columns) throws KuduException {
        return createTable(new CreateTableOptions().setRangePartitionColumns(List.of()), columns);
    }

    public static String createTable(CreateTableOptions options, String... columns) throws KuduException {
        String name = Names.unique("table");
        client().createTable(name, schema(columns), options.setNumReplicas(1));
        return name;
    }

    public static org.apache.kudu.Schema schema(String... columns) {
        return new org.apache.kudu.Schema(Stream.of(columns)
                .map(column -> column.split(" "))
                .map(words -> new ColumnSchema.ColumnSchemaBuilder(
                                words[0], org.apache.kudu.Type.getTypeForName(words[1]))
                        .key(words.length > 2 && words[2].equals("key"))
                        .nullable(words.length == 2)
                        .build())
                .toList());
    }

    /** The given columns of every row, as {@link Cells#join} words them, sorted. */
    public static List<String> scan(String table, String... columns) {
        return scan(client(), table, columns);
    }

    public static List<String> scan(KuduClient kudu, String table, String... columns) {
        List<String> rows = new ArrayList<>();
        KuduTable opened = Unchecked.get(() -> kudu.openTable(table));
        for (RowResult row : kudu.newScannerBuilder(opened)
                .setProjectedColumnNames(List.of(columns))
                .build()) {
            rows.add(Cells.join(Stream.of(columns).map(row::getObject).toList()));
        }
        Collections.sort(rows);
        return rows;
    }
}
