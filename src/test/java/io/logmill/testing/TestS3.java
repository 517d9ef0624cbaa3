package io.logmill.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/**
 * One real SeaweedFS for all tests of a JVM, with its S3 store and its Iceberg REST catalog. Logmill reaches the store through a
 * {@link Gate}, both in this JVM and with {@link #environment}.
 */
public final class TestS3 {
    public static final String KEY = "test-key";
    public static final String SECRET = "never-shown-secret";

    private static final String BUCKET = "logs";
    private static final String LOG = "weed.log";
    private static final int PORT = Ports.free();
    private static final int CATALOG_PORT = Ports.free();
    private static final S3Client CLIENT = S3Client.builder()
            .endpointOverride(URI.create(endpoint()))
            .region(Region.US_EAST_1)
            .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, SECRET)))
            .build();
    public static final Gate GATE = new Gate(PORT);

    static {
        System.setProperty("aws.disableEc2Metadata", "true");
        System.setProperty("aws.endpointUrlS3", GATE.uri());
        System.setProperty("aws.region", "us-east-1");
        System.setProperty("aws.accessKeyId", KEY);
        System.setProperty("aws.secretAccessKey", SECRET);
        Path folder = Unchecked.get(() -> Files.createTempDirectory(Files.createDirectories(Path.of("target")), "s3-"))
                .toAbsolutePath();
        Process server = Unchecked.get(() -> start(folder));
        Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
        awaitStart(server, folder.resolve(LOG));
    }

    private TestS3() {}

    private static void awaitStart(Process server, Path log) {
        try {
            await().atMost(Duration.ofMinutes(2))
                    .pollInSameThread()
                    .failFast(() -> !server.isAlive())
                    .ignoreExceptions()
                    .until(TestS3::storesAnObject);
        } catch (RuntimeException e) {
            // An exception would leave the static block as an ExceptionInInitializerError, which has no message.
            List<String> errors = Unchecked.get(() -> Files.readAllLines(log)).stream()
                    .filter(line -> line.matches("([EF]\\d{4} |panic:|fatal error:).*"))
                    .limit(10)
                    .toList();
            throw new AssertionError("SeaweedFS did not start. The errors in " + log + " are: " + errors, e);
        }
    }

    private static boolean storesAnObject() {
        if (CLIENT.listBuckets().buckets().isEmpty()) {
            CLIENT.createBucket(request -> request.bucket(BUCKET));
        }
        return CLIENT.putObject(request -> request.bucket(BUCKET).key("ready"), RequestBody.fromString("yes")) != null;
    }

    private static Process start(Path folder) throws IOException {
        Path identities = Files.writeString(folder.resolve("identities.json"), """
                {"identities": [
                  {"name": "test", "credentials": [{"accessKey": "%s", "secretKey": "%s"}], "actions": ["Admin", "Read", "Write", "List"]}]}
                """.formatted(KEY, SECRET));
        List<String> command = new ArrayList<>(List.of(
                "weed",
                "server",
                "-dir=" + folder,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=256",
                "-volume.max=200",
                "-volume.minFreeSpace=100MiB",
                "-s3",
                "-s3.config=" + identities,
                "-s3.port=" + PORT,
                "-s3.port.iceberg=" + CATALOG_PORT));
        for (String port : List.of(
                "master.port",
                "master.port.grpc",
                "volume.port",
                "volume.port.grpc",
                "filer.port",
                "filer.port.grpc",
                "s3.port.grpc")) {
            command.add("-" + port + "=" + Ports.free());
        }
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(LOG).toFile())
                .start();
    }

    /** The store itself, without the gate. */
    public static String endpoint() {
        return "http://127.0.0.1:" + PORT;
    }

    public static String catalogUri() {
        return "http://127.0.0.1:" + CATALOG_PORT;
    }

    /** Creates a table bucket in the store's own catalog, and returns its name. */
    public static String newTableBucket() {
        String name = Names.unique("tables").replace('_', '-');
        String answer = Programs.run(
                "curl",
                "--silent",
                "--fail-with-body",
                "--noproxy",
                "*",
                "--aws-sigv4",
                "aws:amz:us-east-1:s3",
                "--user",
                KEY + ":" + SECRET,
                "--header",
                "X-Amz-Target: S3Tables.CreateTableBucket",
                "--header",
                "Content-Type: application/x-amz-json-1.1",
                "--data",
                "{\"name\": \"" + name + "\"}",
                endpoint() + "/");
        assertThat(answer).contains(name);
        return name;
    }

    public static S3Client client() {
        return CLIENT;
    }

    public static Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL_S3",
                GATE.uri(),
                "AWS_REGION",
                "us-east-1",
                "AWS_ACCESS_KEY_ID",
                KEY,
                "AWS_SECRET_ACCESS_KEY",
                SECRET,
                "AWS_EC2_METADATA_DISABLED",
                "true");
    }

    /** The URI of a folder that no other test uses. */
    public static String newFolder() {
        return "s3://" + BUCKET + "/" + Names.unique("table") + "-folder";
    }

    public static Gate.Answer error(int status, String code, String message) {
        return Gate.Answer.of(
                status,
                "<Error><Code>" + code + "</Code><Message>" + message + "</Message><RequestId>" + Names.unique("r")
                        + "</RequestId></Error>");
    }

    private static String bucketOf(String uri) {
        return URI.create(uri).getHost();
    }

    private static String prefixOf(String uri) {
        return URI.create(uri).getPath().substring(1) + "/";
    }

    /** The paths of the objects below a folder. */
    public static List<String> list(String folder) {
        return CLIENT
                .listObjectsV2Paginator(
                        request -> request.bucket(bucketOf(folder)).prefix(prefixOf(folder)))
                .contents()
                .stream()
                .map(object -> object.key().substring(prefixOf(folder).length()))
                .toList();
    }

    public static List<MultipartUpload> uploads(String folder) {
        return CLIENT.listMultipartUploads(
                        request -> request.bucket(bucketOf(folder)).prefix(prefixOf(folder)))
                .uploads();
    }

    public static void put(String folder, String path, byte[] content) {
        CLIENT.putObject(
                request -> request.bucket(bucketOf(folder)).key(prefixOf(folder) + path),
                RequestBody.fromBytes(content));
    }

    /** Copies the objects of a folder, except Logmill's own state, with the SDK's client, for DuckDB to read. */
    public static Path download(String folder, Path scratch) {
        return Unchecked.get(() -> {
            Path copy = Files.createTempDirectory(scratch, "s3-");
            for (String path : list(folder)) {
                if (!path.contains("_logmill/")) {
                    Files.createDirectories(copy.resolve(path).getParent());
                    CLIENT.getObject(
                            request -> request.bucket(bucketOf(folder)).key(prefixOf(folder) + path),
                            copy.resolve(path));
                }
            }
            return copy;
        });
    }
}
