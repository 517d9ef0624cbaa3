package io.logmill.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.config.PipelineDefinition;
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
import java.util.stream.Stream;

/**
 * Names a file's stream after the file's location and first bytes, so that a new file at the same path after a rotation is a new
 * stream.
 */
final class StreamName {
    private static final int LINE_BYTES = 64 * 1024;
    private static final int EARLIER_HEADER_LINES = 10;

    private StreamName() {}

    static String of(FoundFile file, FileContent content, List<LoadTarget> sinks) throws IOException {
        PipelineDefinition pipeline = content.pipeline().definition();
        List<String> first = lines(content, false, EARLIER_HEADER_LINES + 1);
        String start = file.identity() + "\n" + (first.isEmpty() ? "" : first.get(0));
        // It may have been loaded when the pipeline had another idea of its header. The checksum then decides.
        for (String earlier : Stream.concat(Stream.of(start), first.stream().map(line -> start + "\n" + line))
                .map(StreamName::hash)
                .distinct()
                .toList()) {
            for (LoadTarget sink : sinks) {
                if (sink.peek(earlier) > 0) {
                    return earlier;
                }
            }
        }
        int names = pipeline.parser().hasHeader() ? 1 : 0;
        if (names == 0 && pipeline.files().headerLines() == 0) {
            return hash(start);
        }
        // Every file of the series has the same header.
        return hash(start + "\n"
                + lines(content, true, names + EARLIER_HEADER_LINES).stream()
                        .skip(names)
                        .dropWhile(line -> names > 0 && line.matches("#(Version|Fields):.*"))
                        .findFirst()
                        .orElse(""));
    }

    /** The first line of each of the first records that are not blank. */
    private static List<String> lines(FileContent content, boolean withoutMargins, int most) throws IOException {
        List<String> lines = new ArrayList<>();
        Peek.<RecordBatch>until(
                handler -> content.frame(new Origin("", 0, 0, null, Map.of()), withoutMargins, handler), batch -> {
                    for (int record = 0; record < batch.size() && lines.size() < most; record++) {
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
                    return lines.size() == most;
                });
        return lines;
    }

    private static String hash(String text) {
        return "file-" + UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
    }
}
