package io.logmill.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.testing.Names;
import io.logmill.testing.PackagedService;
import io.logmill.testing.Service;
import io.logmill.testing.TestKudu;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kudu.ColumnSchema;
import org.apache.kudu.client.CreateTableOptions;
import org.apache.kudu.client.KuduException;
import org.apache.kudu.client.KuduScanner;
import org.apache.kudu.client.KuduSession;
import org.apache.kudu.client.KuduTable;
import org.apache.kudu.client.PartialRow;
import org.apache.kudu.client.RowResult;
import org.apache.kudu.client.SessionConfiguration;
import org.apache.kudu.client.Upsert;

/** Lines over HTTP into Kudu, beside a bare client that is given the same rows already typed. */
final class KuduJob {
    private static final int LINES = 400_000;
    private static final int WARM_UP_ROUNDS = 8;
    private static final int ROUNDS = 5;
    private static final List<Integer> BATCH_SIZES = List.of(1_000, 5_000, 20_000);

    private final Path work;
    private final List<Workload.Field> fields = Workload.ACCESS.fields();

    KuduJob(Path work) {
        this.work = work;
    }

    void run(Report report) throws Exception {
        LogFile log = LogFile.write(Workload.ACCESS, LINES, work);
        JdkParser parser = new JdkParser(Workload.ACCESS);
        List<Object[]> rows = Workload.ACCESS.lines(LINES).map(parser::parse).toList();
        Sender sender = new Sender(log, WholeJobs.BATCH_LINES);
        Path home = Files.createTempDirectory(work, "kudu");
        String table = Names.unique("table");
        String pipeline = Service.addPipeline(
                home,
                Workload.ACCESS.pipeline()
                        + "sinks: {hot: {type: kudu, masters: ['%s'], table: %s, create: {replicas: 1}}}"
                                .formatted(TestKudu.masters(), table));
        List<Double> ours = new ArrayList<>();
        Map<Integer, List<Double>> bare = new TreeMap<>();
        try (PackagedService service = new PackagedService(home).start()) {
            for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                // The sink makes the dropped table again when it has a row for it.
                service.ingest(pipeline, Workload.ACCESS.lines(1).findFirst().orElseThrow());
                service.flushEventually(pipeline);
                long before = digest(table);
                double speed = Report.linesPerSecond(LINES, () -> {
                    sender.send(Sender.records(service, pipeline));
                    service.flushEventually(pipeline);
                });
                org.apache.kudu.Schema schema =
                        TestKudu.client().openTable(table).getSchema();
                long digest = digestAndDrop(table) - before;
                for (int batchSize : round < -2 ? List.<Integer>of() : round < 0 ? List.of(5_000) : BATCH_SIZES) {
                    double theirs = runBare(schema, rows, batchSize, digest);
                    if (round >= 0) {
                        bare.computeIfAbsent(batchSize, size -> new ArrayList<>())
                                .add(theirs);
                    }
                }
                if (round >= 0) {
                    ours.add(speed);
                }
            }
            service.stop();
        }
        int best = Collections.max(BATCH_SIZES, Comparator.comparing(size -> Report.median(bare.get(size))));
        report.compare(
                "HTTP to Kudu: access",
                Report.median(ours),
                "`kudu-client` loop, batches of " + best,
                Report.median(bare.get(best)));
    }

    private double runBare(org.apache.kudu.Schema schema, List<Object[]> rows, int batchSize, long digest)
            throws Exception {
        List<String> key = schema.getPrimaryKeyColumns().stream()
                .map(ColumnSchema::getName)
                .toList();
        KuduTable table = TestKudu.client()
                .createTable(
                        Names.unique("bare"),
                        new org.apache.kudu.Schema(schema.getColumns()),
                        new CreateTableOptions().addHashPartitions(key, 4).setNumReplicas(1));
        KuduSession session = TestKudu.client().newSession();
        session.setFlushMode(SessionConfiguration.FlushMode.MANUAL_FLUSH);
        session.setMutationBufferSpace(batchSize + 1);
        String stream = "spool-" + "0".repeat(32);
        double speed = Report.linesPerSecond(rows.size(), () -> {
            for (int number = 0; number < rows.size(); number++) {
                Upsert upsert = table.newUpsert();
                PartialRow cells = upsert.getRow();
                cells.addString(0, stream);
                cells.addLong(1, number / WholeJobs.BATCH_LINES);
                cells.addLong(2, number % WholeJobs.BATCH_LINES);
                cells.addInt(3, 0);
                Object[] row = rows.get(number);
                for (int field = 0; field < row.length; field++) {
                    cells.addObject(key.size() + field, row[field]);
                }
                session.apply(upsert);
                if ((number + 1) % batchSize == 0) {
                    session.flush();
                }
            }
            session.close();
        });
        assertThat(digestAndDrop(table.getName())).as("the rows in Kudu").isEqualTo(digest);
        return speed;
    }

    /** Dropped at once, so that the server spends no time on it during the next measurement. */
    private long digestAndDrop(String table) throws KuduException {
        long digest = digest(table);
        TestKudu.client().deleteTable(table);
        return digest;
    }

    private long digest(String table) throws KuduException {
        KuduScanner scanner = TestKudu.client()
                .newScannerBuilder(TestKudu.client().openTable(table))
                .setProjectedColumnNames(
                        fields.stream().map(Workload.Field::name).toList())
                .build();
        long digest = 0;
        for (RowResult row : scanner) {
            digest += IntStream.range(0, fields.size())
                    .mapToObj(row::getObject)
                    .toList()
                    .hashCode();
        }
        return digest;
    }
}
