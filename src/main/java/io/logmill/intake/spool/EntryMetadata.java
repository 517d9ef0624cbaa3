package io.logmill.intake.spool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.logmill.intake.IdempotencyKey;
import io.logmill.row.Message;
import io.logmill.row.Origin;
import io.logmill.row.Payload;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** What the spool keeps of a request besides its body, as JSON. */
final class EntryMetadata {
    private EntryMetadata() {}

    static byte[] encode(Message message, @Nullable IdempotencyKey key, @Nullable Hold hold, boolean isCompressed)
            throws IOException {
        ObjectNode json = JsonMapper.shared()
                .createObjectNode()
                .put("received", message.origin().receivedMicros())
                .put("format", message.format().name());
        if (message.charset() != null) {
            json.put("charset", message.charset().name());
        }
        if (isCompressed) {
            json.put("compression", "snappy");
        }
        if (key != null) {
            json.put("idempotency_key", key.name().toString()).put("body_checksum", key.bodyChecksum());
        }
        if (hold != null) {
            json.put("held_for", hold.sender()).put("held", hold.lines().toArray());
        }
        message.origin()
                .headers()
                .forEach((name, value) -> json.withObjectProperty("headers").put(name, value));
        return JsonMapper.shared().writeValueAsBytes(json);
    }

    static Message decode(byte[] metadata, String stream, long offset, Payload body) throws IOException {
        JsonNode json = JsonMapper.shared().readTree(metadata);
        Map<String, String> headers = new TreeMap<>();
        json.path("headers").forEachEntry((name, value) -> headers.put(name, value.stringValue()));
        return new Message(
                new Origin(stream, offset, json.required("received").longValue(), null, headers),
                json.has("compression") ? BodyCompression.expand(body) : body,
                Message.Format.valueOf(json.required("format").stringValue()),
                json.has("charset") ? Charset.forName(json.required("charset").stringValue()) : null);
    }

    /**
     * Whether the entry may have an idempotency key or held lines. The check is quick and safe on damaged bytes, and spares a
     * restart from reading every body.
     */
    static boolean mayNeedRecalling(byte[] metadata) {
        String text = new String(metadata, ISO_8859_1);
        return text.contains("idempotency_key") || text.contains("held_for");
    }

    static @Nullable Hold decodeHold(byte[] metadata) {
        JsonNode json = JsonMapper.shared().readTree(metadata);
        return json.has("held_for")
                ? new Hold(
                        json.required("held_for").stringValue(),
                        Payload.of(
                                Base64.getDecoder().decode(json.required("held").stringValue())),
                        Map.of())
                : null;
    }

    static @Nullable IdempotencyKey decodeKey(byte[] metadata) {
        JsonNode json = JsonMapper.shared().readTree(metadata);
        return json.has("idempotency_key")
                ? new IdempotencyKey(
                        UUID.fromString(json.required("idempotency_key").stringValue()),
                        json.required("body_checksum").intValue(),
                        json.required("received").longValue())
                : null;
    }
}
