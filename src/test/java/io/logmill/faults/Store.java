package io.logmill.faults;

import com.google.common.base.Suppliers;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Names;
import io.logmill.testing.OtherEngine;
import io.logmill.testing.TestHdfs;
import io.logmill.testing.TestKudu;
import io.logmill.testing.TestRestCatalog;
import io.logmill.testing.TestS3;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;

/** A sink whose content the {@link Ledger} checks. */
public record Store(String sink, String keys, Supplier<List<String>> ids, Supplier<Path> localDeadLetters) {
    public static final TableIdentifier ICEBERG_TABLE = TableIdentifier.parse("logs.web");

    static Store onHdfs(String folder, Path scratch) {
        return files(folder, () -> TestHdfs.download(folder, scratch));
    }

    public static Store files(String folder, Supplier<Path> download) {
        return files("lake", folder, "roll: {age: 1s}", download);
    }

    public static Store files(String sink, String folder, String moreKeys, Supplier<Path> download) {
        Supplier<Path> copy = Suppliers.memoize(download::get);
        return new Store(
                sink,
                "type: files, path: '" + folder + "', partition-by: [part], " + moreKeys,
                () -> DuckDb.select("id", copy.get()),
                copy);
    }

    /** The catalog's warehouse must be on S3. */
    public static Store inIceberg(TestRestCatalog rest, Catalog tables, String moreKeys, Path scratch) {
        return new Store(
                "iceberg",
                "type: iceberg, table: %s, partition-by: [part], catalog: %s, %s"
                        .formatted(ICEBERG_TABLE, rest.keys(""), moreKeys),
                () -> OtherEngine.read(tables.loadTable(ICEBERG_TABLE), "id"),
                () -> TestS3.download(tables.loadTable(ICEBERG_TABLE).location() + "/_dead-letters", scratch));
    }

    static Store inKudu(Path scratch) {
        return inKudu("hot", scratch);
    }

    public static Store inKudu(String sink, Path scratch) {
        String table = Names.unique("table");
        String deadLetters = TestHdfs.newFolder();
        return new Store(
                sink,
                "type: kudu, masters: '%s', table: %s, create: {replicas: 1, hash-buckets: 2}, dead-letters: '%s'"
                        .formatted(TestKudu.masters(), table, deadLetters),
                () -> TestKudu.scan(table, "id"),
                () -> TestHdfs.download(deadLetters, scratch));
    }
}
