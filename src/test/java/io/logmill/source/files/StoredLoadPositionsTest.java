package io.logmill.source.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.testing.Instance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** Opens what an earlier release's {@code load} stored. */
class StoredLoadPositionsTest {
    private static final int CHECKSUM_BITS = 24;

    /** A stream is named after its file's location, so the file of three lines cannot be loaded again here. */
    @Test
    void aNoteKeepsThePositionThatTheManifestHasForgotten(@TempDir Path home) throws IOException {
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/formats/loaded-1"), home);
        try (Instance instance = new Instance(
                Files.readString(home.resolve("pipelines/test.yaml")),
                home.resolve("data"),
                InstantSource.fixed(Instant.EPOCH))) {
            long position = new LoadedPositions(instance.sink).of("file-05775244d9c7384fbef37d2983566745");
            assertThat(position >>> CHECKSUM_BITS).isEqualTo(3);
        }
    }
}
