package io.logmill.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.DuckDb;
import io.logmill.testing.Ports;
import io.logmill.testing.Rsyslog;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Follows the guides whose tables lie on the local disk. */
class LocalGuidesIT {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path home;

    @Test
    void everyGuideHasATestInThisPackage() {
        assertThat(Guide.PAGES.toFile().list())
                .containsExactlyInAnyOrder(
                        "first-pipeline.md",
                        "changed-log-format.md",
                        "syslog.md",
                        "kafka-to-kudu-and-hdfs.md",
                        "replace-flume.md",
                        "kubernetes-to-iceberg.md");
    }

    @Test
    void aFirstPipelineIsSuggestedAndFillsATable() throws Exception {
        Guide.follow("first-pipeline.md", home, guide -> {
            guide.run("cat > shop.log");
            guide.run(" suggest ");
            guide.run(" parse ");
            guide.startService();
            guide.run("@shop.log");
            guide.run("cat data/tables/shop");
            guide.run("signed out");
            guide.run("/dead-letters");
            assertThat(DuckDb.select("status", guide.folder().resolve("data/tables/shop")))
                    .containsExactly("200", "402", "503");
        });
    }

    @Test
    void aChangedFormatIsMendedAndReplayed() throws Exception {
        Guide.follow("changed-log-format.md", home, guide -> {
            guide.save("pipelines/orders.yaml");
            guide.startService();
            guide.run("@orders.log");
            guide.run("/flush");
            guide.run("/dead-letters");
            guide.run(" suggest ");
            guide.run("mv mended.yaml");
            guide.runUntilAsShown("/preview");
            guide.run("/replay");
            assertThat(DuckDb.deadLetters("raw", guide.folder().resolve("data/tables/orders")))
                    .isEmpty();
        });
    }

    @Test
    void syslogArrivesFromLoggerAndRsyslog() throws Exception {
        Guide.follow("syslog.md", home, guide -> {
            guide.replace("5514", Integer.toString(Ports.free()));
            // This socket stands for /dev/log, which belongs to the machine.
            Path socket = home.resolve("log");
            guide.replace("logger --tag", "logger --socket " + socket + " --tag");

            guide.save("pipelines/hosts.yaml");
            guide.startService();
            guide.run("logger --server");
            guide.runUntilAsShown("cat tables/hosts");
            String settings = "module(load=\"imuxsock\" sysSock.name=\"" + socket + "\")\n" + guide.read("omfwd");
            try (Rsyslog rsyslog = new Rsyslog(home.resolve("rsyslog"), "", settings)) {
                await().until(() -> Files.exists(socket));
                guide.run("logger --tag");
                guide.runUntilAsShown("cat tables/hosts");
            }
        });
    }
}
