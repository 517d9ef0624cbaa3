package io.logmill.testing;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** A catalog as PyIceberg sees it, which shares no code with Logmill or with Iceberg's Java library. */
public record PyIceberg(Map<String, String> properties) {
    public static PyIceberg inLocalWarehouse(Path folder) {
        return new PyIceberg(
                Map.of("uri", "sqlite:///" + folder.resolve("catalog.db"), "warehouse", "file://" + folder));
    }

    public PyIceberg withS3() {
        Map<String, String> all = new HashMap<>(properties);
        all.putAll(Map.of(
                "s3.endpoint",
                TestS3.endpoint(),
                "client.region",
                "us-east-1",
                "client.access-key-id",
                TestS3.KEY,
                "client.secret-access-key",
                TestS3.SECRET));
        return new PyIceberg(all);
    }

    /** The interpreter for which PyIceberg is installed. */
    public static Path python() {
        return Path.of(Programs.run("sh", "-c", "command -v pyiceberg").strip()).resolveSibling("python3");
    }

    /** Returns the lines that the code prints. It has {@code catalog} and {@code show(table, columns, where)}. */
    public List<String> run(String code) {
        return Programs.run(
                        Map.of("AWS_EC2_METADATA_DISABLED", "true", "PYTHONWARNINGS", "ignore", "PYTHONUTF8", "1"),
                        python(),
                        "src/test/peers/with_pyiceberg.py",
                        JsonMapper.shared().writeValueAsString(properties),
                        code)
                .lines()
                .toList();
    }

    public List<String> read(String table, String... columns) {
        return run("show(catalog.load_table('%s'), %s)"
                .formatted(table, JsonMapper.shared().writeValueAsString(columns)));
    }
}
