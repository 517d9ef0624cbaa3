package io.logmill.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.config.PipelineDefinition;
import io.logmill.delivery.SinkState;
import io.logmill.delivery.StreamWriter;
import io.logmill.row.Origin;
import io.logmill.row.Payload;
import io.logmill.row.RecordBatch;
import io.logmill.storage.FoundFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Names a file's stream by where the file is and how it begins, so that one that was rotated into its place is new. */
final class StreamName {
    private static final int LINE_BYTES = 64 * 1024;

    private StreamName() {}

    static String of(FoundFile file, FileContent content, List<SinkState> sinks) throws IOException {
        PipelineDefinition pipeline = content.pipeline().definition();
        String start = file.identity() + "\n" + line(content, false, 0);
        boolean namesColumns = pipeline.parser().hasHeader();
        if (!namesColumns && pipeline.files().headerLines() == 0) {
            return hash(start);
        }
        for (SinkState sink : sinks) {
            // It was loaded before the pipeline knew of its header.
            if (StreamWriter.peekPosition(pipeline.name(), sink.sink(), hash(start)) > 0) {
                return hash(start);
            }
        }
        // Every file of the series has the same header.
        return hash(start + "\n" + line(content, true, namesColumns ? 1 : 0));
    }

    /** The first line of a record, counting only those that are not blank; empty if there is none. */
    private static String line(FileContent content, boolean withoutMargins, int number) throws IOException {
        List<String> lines = new ArrayList<>();
        Peek.<RecordBatch>until(
                handler -> content.frame(new Origin("", 0, 0, null, Map.of()), withoutMargins, handler), batch -> {
                    for (int record = 0; record < batch.size() && lines.size() <= number; record++) {
                        Payload raw = batch.raw(record);
                        new String(
                                        raw.slice(0, Math.min(raw.size(), LINE_BYTES))
                                                .toArray(),
                                        StandardCharsets.ISO_8859_1)
                                .lines()
                                .filter(line -> !line.isBlank())
                                .findFirst()
                                .ifPresent(lines::add);
                    }
                    return lines.size() > number;
                });
        return lines.size() > number ? lines.get(number) : "";
    }

    private static String hash(String text) {
        return "file-" + UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
    }
}
