package io.logmill.delivery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.config.Plugins;
import io.logmill.sink.files.TableReader;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** Opens what earlier releases stored. A new format version gets a folder of its own; an old folder never changes. */
class StoredFormatsTest {
    /** Within the hour after the fixture was made, so that its idempotency keys have not expired. */
    private static final Clock VERSION_ONE = Clock.fixed(Instant.parse("2026-12-25T23:00:00Z"), ZoneOffset.UTC);

    private static final Clock VERSION_TWO = Clock.fixed(Instant.parse("2026-12-27T12:00:00Z"), ZoneOffset.UTC);

    @TempDir
    Path home;

    /** Killed with one commit's rename pending, two requests in the spool, and two dead letters. */
    @Test
    void versionOne() throws IOException {
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/formats/1"), home);
        try (Service service = Service.start(home, VERSION_ONE)) {
            service.post(
                            "kept/records",
                            "1 committed\n2 two words\ncafé".getBytes(ISO_8859_1),
                            "Idempotency-Key",
                            "first")
                    .expect(200);
            service.post("kept/records", "3 café".getBytes(ISO_8859_1), "Idempotency-Key", "second")
                    .expect(200);
            service.flush("kept");
            assertThat(DuckDb.select("*", service.table("kept")))
                    .containsExactlyInAnyOrder("1|committed|a", "3|café|b", "4|json|null");
            assertThat(service.deadLetters("kept", "").findValuesAsString("line"))
                    .containsExactly("2", "3");

            service.edit(
                    "kept",
                    Files.readString(home.resolve("pipelines/kept.yaml")).replace("\\S+", ".+"));
            service.replay("kept");
            assertThat(DuckDb.select("*", service.table("kept"))).hasSize(4).contains("2|two words|a");
            assertThat(service.deadLetters("kept", "").get(0).get("raw_base64").binaryValue())
                    .isEqualTo("café".getBytes(ISO_8859_1));
        }
        List<String> words = new ArrayList<>();
        new TableReader(null, Plugins.NONE)
                .read(
                        home.resolve("data/tables/kept").toString(),
                        rows -> words.add(rows.vector(1).toText(0)));
        assertThat(words).contains("committed");
    }

    /** Killed with one commit's rename pending, a request in the spool and in a staged file, and a dead letter. */
    @Test
    void versionTwo() throws IOException {
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/formats/2"), home);

        try (Service service = Service.start(home, VERSION_TWO)) {
            service.ingest("kept", "1 committed\n2 two words", "Idempotency-Key", "first");
            service.flush("kept");
            assertThat(DuckDb.select("*", service.table("kept")))
                    .containsExactlyInAnyOrder("1|committed|null", "3|waiting|null");
            assertThat(DuckDb.files(home, ".staged")).isEmpty();
            assertThat(service.deadLetters("kept", "").findValuesAsString("raw"))
                    .containsExactly("2 two words");

            service.edit(
                    "kept",
                    Files.readString(home.resolve("pipelines/kept.yaml")).replace("\\S+", ".+"));
            service.replay("kept");
            assertThat(DuckDb.select("*", service.table("kept"))).hasSize(3).contains("2|two words|null");
        }
    }

    /** The fixture of version one after an upgrade, whose last manifest closes the spool's former log. */
    @Test
    void aClosedLogOfTheFirstRelease() throws IOException {
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/formats/closed-log-2"), home);
        try (Service service = Service.start(home, VERSION_ONE)) {
            service.ingest("kept", "5 later");
            service.flush("kept");
            assertThat(DuckDb.select("n", service.table("kept"))).containsExactlyInAnyOrder("1", "3", "4", "5");
            assertThat(service.deadLetters("kept", "")).hasSize(2);
        }
    }

    /** Killed with a request of each protocol in one spool, and an unfinished record in another. */
    @Test
    void packedAndHeldLines() throws IOException {
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/formats/packed-1"), home);
        try (Service service =
                Service.start(home, Clock.fixed(Instant.parse("2026-12-29T21:00:00Z"), ZoneOffset.UTC))) {
            service.flush("packed");
            assertThat(DuckDb.select("*", service.table("packed")))
                    .containsExactlyInAnyOrder(
                            "<13>syslog é|null|127.0.0.1",
                            "loki|a|127.0.0.1",
                            "splunk|b|127.0.0.1",
                            "bulk|c|127.0.0.1");
            assertThat(DuckDb.deadLetters("reason, raw", service.table("packed")))
                    .containsExactly("bad_envelope|<13>cut");
            service.ingest("held", "goes on");
            service.flush("held");
            assertThat(DuckDb.select("*", service.table("held")))
                    .containsExactlyInAnyOrder("> whole", "> begun\ngoes on");
        }
    }

    /** A spool of version 2 with a plain request and a compressed one, neither of them delivered. */
    @Test
    void compressedRequests() throws IOException {
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/formats/spool-2"), home);

        try (Service service = Service.start(home, VERSION_TWO)) {
            service.flush("kept");

            assertThat(DuckDb.select("count(*), sum(number), min(word), max(word)", service.table("kept")))
                    .containsExactly("1500|624250|compressed é|plain");
        }
    }
}
