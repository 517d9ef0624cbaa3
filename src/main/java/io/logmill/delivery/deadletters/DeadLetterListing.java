package io.logmill.delivery.deadletters;

import com.google.common.collect.Lists;
import io.logmill.delivery.Sink;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.DeadLetter;
import io.logmill.row.Micros;
import io.logmill.row.Payload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One page of a pipeline's dead letters, in which a record appears once, however many sinks keep it. */
public final class DeadLetterListing {
    private static final int SHOWN_BYTES = 16 * 1024;

    /** How far a Kafka producer's clock may be ahead of the store's before the order suffers. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    private final Pipeline pipeline;
    private final DeadLetterQuery query;
    private final NavigableMap<DeadLetterId, ObjectNode> page = new TreeMap<>();

    private DeadLetterListing(Pipeline pipeline, DeadLetterQuery query) {
        this.pipeline = pipeline;
        this.query = query;
    }

    /** One sink's page. The letters are as they are stored, with an {@code id}. */
    public static NavigableMap<DeadLetterId, ObjectNode> find(Pipeline pipeline, Sink sink, DeadLetterQuery query)
            throws IOException {
        DeadLetterListing listing = new DeadLetterListing(pipeline, query);
        for (DeadLetterFolder folder : DeadLetterFolder.of(pipeline, sink)) {
            listing.scan(folder, sink.name());
        }
        return listing.page;
    }

    /** Makes one page of the sinks' pages, and gives each letter all its {@code sinks}. */
    public static List<JsonNode> merge(Map<String, NavigableMap<DeadLetterId, ObjectNode>> pageOfSink, int limit) {
        NavigableMap<DeadLetterId, ObjectNode> merged = new TreeMap<>();
        pageOfSink.forEach((sink, letters) ->
                letters.forEach((id, letter) -> merged.computeIfAbsent(id, same -> letter.deepCopy())
                        .withArrayProperty("sinks")
                        .add(sink)));
        return merged.values().stream().limit(limit).map(JsonNode.class::cast).toList();
    }

    /** A folder holds nothing that was received after it was written, so old folders need not be listed. */
    private void scan(DeadLetterFolder folder, String sink) throws IOException {
        for (String day : Lists.reverse(folder.days())) {
            List<DeadLetterFolder.Hour> hours = Lists.reverse(folder.hoursOf(day));
            for (DeadLetterFolder.Hour hour : hours) {
                if (mayMatter(Long.MIN_VALUE, latestBy(hour.end()))) {
                    scan(folder.filesIn(hour.path()), sink);
                }
            }
            if (!hours.isEmpty()
                    && !mayMatter(
                            Long.MIN_VALUE, latestBy(hours.get(hours.size() - 1).end()))) {
                break;
            }
        }
        scan(folder.flatFiles(), sink);
    }

    private void scan(List<DeadLetterFile> files, String sink) throws IOException {
        for (DeadLetterFile file : Lists.reverse(files)) {
            DeadLetterName.Summary summary = file.name().summary();
            if (summary == null
                    ? mayMatter(Long.MIN_VALUE, latestBy(Instant.ofEpochMilli(file.modifiedMillis())))
                    : mayMatter(summary.oldestMicros(), summary.newestMicros())) {
                file.unlessGone(() -> scan(file, sink));
            }
        }
    }

    private void scan(DeadLetterFile file, String sink) throws IOException {
        List<DeadLetterIndex.Block> blocks = new ArrayList<>(file.blocks());
        if (blocks.isEmpty()) {
            file.read(letter -> offer(letter, sink));
        }
        blocks.sort(Comparator.comparing(DeadLetterIndex.Block::firstId));
        for (DeadLetterIndex.Block block : blocks) {
            if (!isOffPage(block.firstId()) && query.mayAdmit(block)) {
                file.read(block.start(), block.end(), letter -> offer(letter, sink));
            }
        }
    }

    private static long latestBy(Instant written) {
        return Micros.of(written.plus(CLOCK_SKEW));
    }

    private boolean mayMatter(long oldestMicros, long newestMicros) {
        return query.mayAdmit(oldestMicros, newestMicros)
                && (page.size() < query.limit()
                        || newestMicros >= page.lastKey().receivedMicros());
    }

    private boolean isOffPage(DeadLetterId id) {
        return page.size() == query.limit() && id.compareTo(page.lastKey()) > 0;
    }

    private void offer(DeadLetter letter, String sink) throws IOException {
        DeadLetterId id = DeadLetterId.of(letter);
        if (isOffPage(id) || page.containsKey(id) || !query.admits(letter)) {
            return;
        }
        page.put(id, toJson(letter, startOf(letter.raw(), SHOWN_BYTES), sink).put("id", id.toString()));
        if (page.size() > query.limit()) {
            page.pollLastEntry();
        }
    }

    /** Cut between characters, so that text stays text. */
    static Payload startOf(Payload raw, int bytes) throws IOException {
        long end = Math.min(raw.size(), bytes);
        while (end < raw.size() && end > bytes - 3 && (raw.byteAt(end) & 0xC0) == 0x80) {
            end--;
        }
        return raw.slice(0, end);
    }

    private ObjectNode toJson(DeadLetter letter, Payload shown, String sink) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        DeadLetterJson writer = new DeadLetterJson(line, pipeline.name(), sink);
        writer.write(new DeadLetter(
                letter.origin(),
                letter.index(),
                letter.line(),
                shown,
                letter.charset(),
                letter.headerLine(),
                letter.fragment(),
                letter.reason(),
                letter.message(),
                letter.column()));
        writer.flush();
        ObjectNode json = (ObjectNode) JsonMapper.shared().readTree(line.toByteArray());
        if (json.has("raw_base64")) {
            addPieces(ByteBuffer.wrap(shown.toArray()), letter.charset(), json.putArray("pieces"));
        }
        return shown.size() < letter.raw().size()
                ? json.put("truncated", true).put("bytes", letter.raw().size())
                : json;
    }

    /** Text and invalid bytes take turns in the pieces, beginning with text. The bytes are in hexadecimal. */
    private static void addPieces(ByteBuffer bytes, Charset charset, ArrayNode pieces) {
        CharsetDecoder decoder = charset.newDecoder();
        CharBuffer text = CharBuffer.allocate((int) Math.ceil(bytes.remaining() * (double) decoder.maxCharsPerByte()));
        while (bytes.hasRemaining()) {
            CoderResult result = decoder.decode(bytes, text.clear(), true);
            pieces.add(text.flip().toString());
            if (result.isError()) {
                byte[] invalid = new byte[result.length()];
                bytes.get(invalid);
                pieces.add(HexFormat.of().withUpperCase().formatHex(invalid));
            }
        }
    }
}
