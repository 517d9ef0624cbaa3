package io.logmill.delivery.spool;

import io.logmill.row.Message;
import io.logmill.row.Origin;
import io.logmill.row.Payload;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** What the spool keeps of a request besides its body, as JSON. */
final class EntryMetadata {
    private EntryMetadata() {}

    static byte[] encode(Message message) {
        ObjectNode json = JsonMapper.shared()
                .createObjectNode()
                .put("received", message.origin().receivedMicros())
                .put("format", message.format().name());
        if (message.charset() != null) {
            json.put("charset", message.charset().name());
        }
        message.origin()
                .headers()
                .forEach((name, value) -> json.withObjectProperty("headers").put(name, value));
        return JsonMapper.shared().writeValueAsBytes(json);
    }

    static Message decode(byte[] metadata, String stream, long offset, Payload body) {
        JsonNode json = JsonMapper.shared().readTree(metadata);
        Map<String, String> headers = new TreeMap<>();
        json.path("headers").forEachEntry((name, value) -> headers.put(name, value.stringValue()));
        return new Message(
                new Origin(stream, offset, json.required("received").longValue(), null, headers),
                body,
                Message.Format.valueOf(json.required("format").stringValue()),
                json.has("charset") ? Charset.forName(json.required("charset").stringValue()) : null);
    }
}
