package io.logmill.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.testing.AccessLogs;
import io.logmill.testing.DuckDb;
import io.logmill.testing.PackagedService;
import io.logmill.testing.Programs;
import io.logmill.testing.Service;
import io.logmill.testing.TestHdfs;
import io.logmill.testing.TestKafka;
import io.logmill.testing.TestKudu;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Builds the Dockerfile with buildah on a base made from this machine's JDK, and runs the main job inside it. */
class ImageIT {
    @TempDir
    Path folder;

    private Object[] buildah(Object... arguments) {
        return Stream.concat(
                        Stream.of(
                                "buildah",
                                "--storage-driver=vfs",
                                "--root",
                                folder.resolve("store"),
                                "--runroot",
                                folder.resolve("run")),
                        Stream.of(arguments))
                .toArray();
    }

    private void makeBase() throws IOException {
        Path root = folder.resolve("base");
        Programs.run(
                Programs.jdkTool("jlink"),
                "--add-modules",
                "java.se,jdk.unsupported,jdk.management,jdk.security.auth,jdk.security.jgss,"
                        + "jdk.crypto.ec,jdk.charsets,jdk.localedata,jdk.net,jdk.zipfs",
                "--output",
                root.resolve("opt/java"));
        Programs.run("sh", "-ec", """
                cd "$0"
                mkdir -p etc bin && mkdir -m 1777 tmp
                echo 'root:x:0:0::/:/bin/sh' > etc/passwd && echo 'root:x:0:' > etc/group
                for program in sh mkdir chown; do cp "$(command -v $program)" bin; done
                ldd bin/* opt/java/bin/java opt/java/lib/*.so opt/java/lib/server/*.so 2>/dev/null | grep -o '[[:space:]]/\\(usr/\\)\\?lib[^ ]*' \
                  | sort -u | xargs -I{} cp --parents -L {} .
                cp --parents -L /lib/*/libdl.so.2 /lib/*/libpthread.so.0 /lib/*/librt.so.1 .
                """, root);
        String base = Programs.run(buildah("from", "scratch")).strip();
        Programs.run(buildah("copy", base, root, "/"));
        Programs.run(buildah("config", "--env", "PATH=/opt/java/bin:/bin", base));
        Programs.run(buildah("commit", "--rm", base, "localhost/base"));
    }

    @Test
    void theImageRunsTheMainJobWithoutRootAndWritesOnlyItsVolumes() throws Exception {
        makeBase();
        Programs.run(buildah(
                "build",
                "--isolation=chroot",
                "--pull-never",
                "--build-arg",
                "RUNTIME_IMAGE=localhost/base",
                "-t",
                "localhost/logmill",
                "."));
        JsonNode image = JsonMapper.shared()
                .readTree(Programs.run(buildah("inspect", "--type=image", "localhost/logmill")))
                .at("/OCIv1/config");
        assertThat(image.get("User").stringValue()).isEqualTo("10001:10001");
        String container = Programs.run(buildah("from", "--pull-never", "localhost/logmill"))
                .strip();
        Path root = Path.of(Programs.run(buildah("mount", container)).strip());

        String topic = TestKafka.createTopic(1);
        String lake = TestHdfs.newFolder();
        org.apache.hadoop.fs.Path lakePath =
                new org.apache.hadoop.fs.Path(URI.create(lake).getPath());
        TestHdfs.cluster().getFileSystem(TestHdfs.ACTIVE).mkdirs(lakePath);
        TestHdfs.cluster().getFileSystem(TestHdfs.ACTIVE).setOwner(lakePath, "logmill", null);
        String name = Service.addPipeline(folder, AccessLogs.pipeline(topic, lake, "from_image"));
        TestKafka.send(topic, AccessLogs.lines(20).toArray(String[]::new));

        try (PackagedService service = new PackagedService(folder)) {
            List<String> command = new ArrayList<>();
            Stream.of(buildah(
                            "run",
                            "--isolation=chroot",
                            "--volume",
                            folder.resolve("pipelines") + ":/pipelines:ro",
                            container,
                            "--"))
                    .forEach(word -> command.add(word.toString()));
            image.get("Entrypoint").forEach(word -> command.add(word.stringValue()));
            // With this the JVM fails if it cannot use the archive of classes, instead of starting slowly.
            command.add(command.indexOf("-jar"), "-Xshare:on");
            assertThat(Programs.attempt(Map.of(), command.toArray()).output()).contains("no tokens are set");

            command.addAll(
                    List.of("--server.address=127.0.0.1", "--server.port=" + service.port(), TestKafka.setting()));
            service.builder().command(command);
            service.start().ingest(name, String.join("\n", AccessLogs.lines(10)));
            service.flushEventually(name);
            assertThat(TestKudu.scan("from_image", "path")).hasSize(30);
            assertThat(DuckDb.select("path", TestHdfs.download(lake, folder))).hasSize(30);
            // The user may write nowhere else, so a read-only root file system changes nothing for it.
            assertThat(Programs.run(
                                    "find",
                                    root,
                                    "-mindepth",
                                    "1",
                                    "-maxdepth",
                                    "3",
                                    "(",
                                    "-uid",
                                    "10001",
                                    "-o",
                                    "-type",
                                    "d",
                                    "-perm",
                                    "-o+w",
                                    ")",
                                    "-printf",
                                    "%P\\n")
                            .lines())
                    .isNotEmpty()
                    .allMatch(path -> path.matches("(data|tmp)(/.*)?"));
        }
    }
}
