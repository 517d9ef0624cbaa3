package io.logmill.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.config.YamlText;
import io.logmill.testing.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DdlTest {
    @TempDir
    Path folder;

    private String ddl(String sinks) throws IOException {
        return Commands.run(
                        "ddl",
                        Files.writeString(
                                folder.resolve("web-logs.yaml"),
                                "parser: {type: delimited}\ncolumns: [{name: Order, type: int64}, a-b, svc]\nsinks: "
                                        + sinks))
                .ok();
    }

    @Test
    void aPathStaysOneString() throws IOException {
        String path = "hdfs://nn/it's; DROP \\ ${x}";
        String ddl = ddl("{lake: {type: files, format: text, fields-terminated-by: ';', path: " + YamlText.quote(path)
                + ", partition-by: [svc]}}");
        CreateTable table = new CreateTable(ddl);

        assertThat(ddl).containsOnlyOnce(";").doesNotContain("$");
        assertThat(table.name).isEqualTo("web_logs");
        assertThat(table.location).isEqualTo(path);
        assertThat(table.properties).containsEntry("field.delim", ";");
        assertThat(table.columns)
                .containsExactly(new CreateTable.Field("order", "bigint"), new CreateTable.Field("a-b", "string"));
        assertThat(table.partitions).containsExactly(new CreateTable.Field("svc", "string"));
    }

    @Test
    void impalaMapsAKuduTableOrCreatesOneWithItsOwnName() throws IOException {
        assertThat(ddl("{hot: {type: kudu, masters: [a, b], table: \"it's\"}}"))
                .contains(
                        "CREATE EXTERNAL TABLE IF NOT EXISTS `it_s`\nSTORED AS KUDU",
                        "'kudu.table_name' = 'it\\'s'",
                        "'kudu.master_addresses' = 'a,b'");
        assertThat(ddl("{hot: {type: kudu, masters: a, table: 'impala::logs.web', create: {key: [svc]}}}"))
                .contains(
                        "CREATE TABLE IF NOT EXISTS `logs`.`web` (\n  `svc` STRING NOT NULL,\n  `Order` BIGINT,",
                        "PRIMARY KEY (`svc`)",
                        "PARTITION BY HASH PARTITIONS 4");
    }
}
