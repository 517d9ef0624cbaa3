package io.logmill.sink.kudu;

import com.google.common.base.Throwables;
import io.logmill.config.ColumnDefinition;
import io.logmill.row.Column;
import io.logmill.row.Schema;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.kudu.client.AlterTableOptions;
import org.apache.kudu.client.KuduClient;
import org.apache.kudu.client.KuduException;
import org.apache.kudu.client.KuduSession;
import org.apache.kudu.client.KuduTable;
import org.apache.kudu.client.Partition;

/** The connection to one sink's table. It connects when first used. */
public final class KuduConnection implements AutoCloseable {
    static final long TIMEOUT_MILLIS = 20_000;

    /** The timeout is short, because a starting service or a command waits for the look-up. */
    private static final long LOOKUP_TIMEOUT_MILLIS = 5_000;

    private final KuduSinkDefinition sink;
    private final SharedClient shared;
    private final KuduClient client;

    private KuduConnection(KuduSinkDefinition sink, long timeoutMillis) throws IOException {
        this.sink = sink;
        this.shared = SharedClient.use(sink.masters(), timeoutMillis);
        this.client = shared.client();
    }

    KuduConnection(KuduSinkDefinition sink) throws IOException {
        this(sink, TIMEOUT_MILLIS);
    }

    /**
     * Asks Kudu for the table's columns; empty if it has no such table.
     *
     * @throws IOException if Kudu cannot be reached
     */
    public static Optional<TableShape> lookUp(KuduSinkDefinition sink) throws IOException {
        try (KuduConnection connection = new KuduConnection(sink, LOOKUP_TIMEOUT_MILLIS)) {
            return connection.find().map(TableShape::of);
        }
    }

    public static String describeMissing(KuduSinkDefinition sink) {
        return "The Kudu table " + sink.table() + " is missing: it does not exist at "
                + String.join(",", sink.masters()) + ". Create it, or add create: {} to the sink.";
    }

    /** Opens the table as it is now, after creating it or adding columns if the sink says so. */
    KuduTable open(List<ColumnDefinition> columns, Instant now) throws IOException {
        Optional<KuduTable> existing = find();
        KuduSinkDefinition.Create create = sink.create();
        if (existing.isPresent()) {
            return sink.addColumns() ? withColumns(existing.get(), columns) : existing.get();
        }
        if (create == null) {
            throw new IOException(describeMissing(sink));
        }
        NewTable table = new NewTable(create, columns);
        try {
            return client.createTable(sink.table(), table.schema(), table.options(now));
        } catch (KuduException e) {
            // Another stream or instance may have been quicker.
            return find().orElseThrow(() ->
                    new IOException("Cannot create the Kudu table " + sink.table() + ": " + explain(e), e));
        }
    }

    private KuduTable withColumns(KuduTable table, List<ColumnDefinition> columns) throws IOException {
        Schema schema =
                new Schema(columns.stream().map(ColumnDefinition::column).toList());
        TableShape shape = TableShape.of(table);
        List<Column> missing = shape.addable(schema);
        if (missing.isEmpty() || shape.mismatch(schema, true) != null) {
            return table;
        }
        AlterTableOptions additions = new AlterTableOptions();
        missing.forEach(column -> additions.addColumn(KuduTypes.toKudu(column, false)));
        try {
            client.alterTable(sink.table(), additions);
        } catch (KuduException e) {
            if (!e.getStatus().isAlreadyPresent()) {
                throw new IOException(
                        "Cannot add " + new Schema(missing).names() + " to the Kudu table " + sink.table() + ": "
                                + explain(e),
                        e);
            }
        }
        return find().orElseThrow(() -> new IOException(describeMissing(sink)));
    }

    /** Changes the table, unless another table has taken its name. {@code failure} begins the message if that fails. */
    void alter(KuduTable table, AlterTableOptions change, String failure) throws IOException {
        forgetGaps(table);
        try {
            client.alterTable(sink.table(), change);
        } catch (KuduException e) {
            throw new IOException(failure + " in the Kudu table " + sink.table() + ": " + explain(e), e);
        }
    }

    List<Partition> rangesOf(KuduTable table) throws IOException {
        try {
            return table.getRangePartitions(TIMEOUT_MILLIS);
        } catch (Exception e) {
            throw new IOException(
                    "Cannot list the ranges of the Kudu table " + sink.table() + ": "
                            + explain(String.valueOf(e.getMessage())),
                    e);
        }
    }

    int countServers() throws IOException {
        return client.listTabletServers().getTabletServersCount();
    }

    KuduSession newSession() {
        return client.newSession();
    }

    /** Makes the client ask the master again about the gaps between the table's range partitions. */
    void forgetGaps(KuduTable table) throws IOException {
        // Opening a table clears the client's cached gaps, but only for the table that has this name now.
        if (find().filter(now -> now.getTableId().equals(table.getTableId())).isEmpty()) {
            throw new IOException("The Kudu table " + sink.table() + " was dropped or renamed.");
        }
    }

    String explain(String message) {
        return shared.failures().explain(message);
    }

    /** Describes a failure. For a timeout, the cause that the client may attach says why its last attempt failed. */
    private String explain(KuduException failure) {
        Throwable shown = failure.getStatus().isTimedOut() ? Throwables.getRootCause(failure) : failure;
        return explain(Objects.requireNonNullElse(shown.getMessage(), shown.toString()));
    }

    Optional<KuduTable> find() throws IOException {
        try {
            return Optional.of(client.openTable(sink.table()));
        } catch (KuduException e) {
            if (e.getStatus().isNotFound()) {
                return Optional.empty();
            }
            throw new IOException(
                    "Cannot open the Kudu table " + sink.table() + " at " + String.join(",", sink.masters()) + ": "
                            + explain(e),
                    e);
        }
    }

    @Override
    public void close() {
        shared.close();
    }
}
