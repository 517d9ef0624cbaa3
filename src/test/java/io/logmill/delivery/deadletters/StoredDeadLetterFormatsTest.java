package io.logmill.delivery.deadletters;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.delivery.StreamGroup;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Instance;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** Opens what earlier releases stored beside their dead letters. */
class StoredDeadLetterFormatsTest {
    @TempDir
    Path home;

    private Instance open(String fixture) throws IOException {
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/formats", fixture), home);
        return new Instance(
                "parser: {pattern: '(?<n>.+)'}", home, InstantSource.fixed(Instant.parse("2026-12-30T12:00:00Z")));
    }

    /** The file has 1,001 letters. An index that cannot be read is ignored, so a listing would prove nothing. */
    @Test
    void anIndexLeadsToTheLastLetter() throws IOException {
        try (Instance instance = open("index-1")) {
            DeadLetterFile file = DeadLetterFolder.of(instance.pipeline, instance.sink)
                    .get(0)
                    .filesIn("2026-12-30/11")
                    .get(0);
            assertThat(file.blocks()).hasSize(2);
            DeadLetterIndex.Block last = file.blocks().get(1);
            assertThat(last.reasons()).containsExactly("unmatched_row");
            assertThat(last.firstId()).isEqualTo(last.lastId());

            List<Long> lines = new ArrayList<>();
            file.read(last.start(), last.end(), letter -> lines.add(letter.line()));
            assertThat(lines).containsExactly(1_001L);
        }
    }

    /** Copied after a replay had committed and put its file aside, and before it forgot the file's stream. */
    @Test
    void theStreamOfAReplayedFileIsForgotten() throws IOException {
        try (Instance instance = open("replayed-1")) {
            assertThat(instance.sink.positions(StreamGroup.SERVICE).streams())
                    .anyMatch(stream -> stream.startsWith("letters/"));

            DeadLetterSweep.forgetReplayed(instance.pipeline, instance.sink);

            assertThat(instance.sink.positions(StreamGroup.SERVICE).streams()).containsExactly("stream1");
            assertThat(DuckDb.files(home, ""))
                    .noneMatch(file -> file.getParent().endsWith("replayed"));
            assertThat(DuckDb.select("n", home.resolve("tables/test"))).containsExactlyInAnyOrder("1", "mended");
        }
    }
}
