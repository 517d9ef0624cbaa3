package io.logmill.source.kafka.buffer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.logmill.row.Message;
import io.logmill.row.Origin;
import io.logmill.row.Payload;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Encodes a part of a request as a message of the buffer topic. The format's version is in the name of the header. */
public final class BufferFormat {
    private static final Logger LOG = LoggerFactory.getLogger(BufferFormat.class);
    private static final String HEADER = "logmill.part.v1";
    private static final String PIPELINE_HEADER = "logmill.pipeline";

    private BufferFormat() {}

    static ProducerRecord<byte[], byte[]> encode(String pipeline, String topic, int partition, Message part)
            throws IOException {
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(topic, partition, null, part.payload().toArray());
        record.headers().add(HEADER, describe(part));
        record.headers().add(PIPELINE_HEADER, pipeline.getBytes(UTF_8));
        return record;
    }

    /**
     * Whether the record is a request of this pipeline. Logmill's first release did not store the pipeline's name, so its
     * requests match any pipeline.
     */
    static boolean isRequestOf(String pipeline, ConsumerRecord<byte[], byte[]> record) {
        Header owner = record.headers().lastHeader(PIPELINE_HEADER);
        return record.headers().lastHeader(HEADER) != null
                && (owner == null || Arrays.equals(owner.value(), pipeline.getBytes(UTF_8)));
    }

    /** Whether {@link #decode} made the message. */
    public static boolean isPart(Message message) {
        return !message.format().holdsLines();
    }

    static byte[] describe(Message part) {
        ObjectNode json = JsonMapper.shared()
                .createObjectNode()
                .put("received", part.origin().receivedMicros())
                .put("fragment", part.format() == Message.Format.FRAGMENT)
                .put("charset", requireNonNull(part.charset()).name())
                .put("decoded", part.part().decoded())
                .put("index", part.part().firstIndex())
                .put("line", part.part().firstLine())
                .put("header_line", part.part().headerLine());
        if (part.format() == Message.Format.ENVELOPE) {
            json.put("envelope", true);
        } else if (part.format() == Message.Format.PACKED_RECORDS) {
            json.put("packed", true);
        }
        part.origin().headers().forEach(json.putObject("headers")::put);
        return JsonMapper.shared().writeValueAsBytes(json);
    }

    /** Null for a message that someone else has put into the topic. */
    public static @Nullable Message decode(ConsumerRecord<byte[], byte[]> record, String stream) {
        Header header = record.headers().lastHeader(HEADER);
        if (header == null || header.value() == null || record.value() == null) {
            return null;
        }
        try {
            JsonNode json = JsonMapper.shared().readTree(header.value());
            Map<String, String> headers = new TreeMap<>();
            json.required("headers").forEachEntry((name, value) -> headers.put(name, value.asString()));
            return new Message(
                    new Origin(
                            stream, record.offset(), json.required("received").longValue(), null, headers),
                    Payload.of(record.value()),
                    json.required("fragment").booleanValue()
                            ? Message.Format.FRAGMENT
                            : json.has("envelope")
                                    ? Message.Format.ENVELOPE
                                    : json.has("packed") ? Message.Format.PACKED_RECORDS : Message.Format.RECORDS,
                    Charset.forName(json.required("charset").stringValue()),
                    new Message.Part(
                            json.required("index").longValue(),
                            json.required("line").longValue(),
                            json.required("header_line").stringValue(null),
                            json.required("decoded").booleanValue()));
        } catch (JacksonException | IllegalArgumentException e) {
            LOG.debug("Offset {} of {} is read as plain text", record.offset(), stream, e);
            return null;
        }
    }
}
