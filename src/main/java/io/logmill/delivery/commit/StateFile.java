package io.logmill.delivery.commit;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads and writes the small JSON files that hold a sink's state. Each carries the version of its format. */
public final class StateFile {
    private static final String FORMAT = "format";
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .changeDefaultNullHandling(nulls -> JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
            .build();

    private StateFile() {}

    /** {@code remedy} tells an operator what to do if the file is damaged. */
    public static <T> T read(Folder folder, String path, int format, Class<T> type, String remedy) throws IOException {
        byte[] content;
        try (InputStream in = Channels.newInputStream(folder.open(path))) {
            content = in.readAllBytes();
        }
        return parse(content, folder.location() + "/" + path, format, type, remedy);
    }

    /** {@code file} names the source of the content in error messages. */
    public static <T> T parse(byte[] content, String file, int format, Class<T> type, String remedy)
            throws IOException {
        try {
            JsonNode json = JSON.readTree(content);
            int found = json.path(FORMAT).intValue(0);
            if (found > format) {
                throw new IOException(
                        file + " has format " + found + ", which a newer Logmill wrote. Run that release again.");
            } else if (found > 0) {
                return JSON.treeToValue(json, type);
            }
        } catch (JacksonException e) {
            throw new IOException(file + " is damaged. " + remedy, e);
        }
        throw new IOException(file + (content.length == 0 ? " is empty. " : " is damaged. ") + remedy);
    }

    /** Writes the content with its format version, and closes the stream. */
    public static void write(OutputStream out, int format, Object content) throws IOException {
        try (out) {
            out.write(toBytes(format, content));
        }
    }

    public static byte[] toBytes(int format, Object content) {
        return JSON.writeValueAsBytes(
                JSON.createObjectNode().put(FORMAT, format).setAll(JSON.<ObjectNode>valueToTree(content)));
    }
}
