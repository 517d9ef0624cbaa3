package io.logmill.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Invented lines in the combined format, and the built-in pipeline for them. */
public final class AccessLogs {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss Z", Locale.ENGLISH);

    private AccessLogs() {}

    public static String builtInPipeline() {
        return Unchecked.get(() -> Files.readString(Path.of("src/main/resources/access-log.yaml")));
    }

    /** The built-in pipeline, reading a topic and writing to both Kudu and a table folder. */
    public static String pipeline(String topic, String folder, String kuduTable) {
        return builtInPipeline().replace("data/tables/access-log", folder)
                + """
                  hot: {type: kudu, masters: ['%s'], table: %s, create: {replicas: 1}}
                kafka: {topics: [%s]}
                """.formatted(TestKudu.masters(), kuduTable, topic);
    }

    /** Line n is n minutes after 2025-05-06T00:00Z and has n bytes, except that every tenth has "-". */
    public static List<String> lines(int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> "192.0.2.%d - - [%s] \"GET /page/%d HTTP/1.1\" %s \"-\" \"Browser/1.0\""
                        .formatted(
                                n % 250,
                                TIME.format(OffsetDateTime.parse("2025-05-06T00:00Z")
                                        .plusMinutes(n)),
                                n,
                                n % 10 == 0 ? "304 -" : "200 " + n))
                .toList();
    }
}
