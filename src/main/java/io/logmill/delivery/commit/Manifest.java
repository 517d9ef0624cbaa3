package io.logmill.delivery.commit;

import io.logmill.storage.Folder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A commit: everything below {@code position} is in the sink once the renames are done.
 *
 * @param format the version of this file's layout
 */
record Manifest(int format, long position, List<Rename> renames) {
    static final int FORMAT = 1;
    static final Manifest NONE = new Manifest(FORMAT, 0, List.of());

    /**
     * A staged file and its final name.
     *
     * @param folder what both are relative to: "" for the manifest's own folder, a path below it, or a location
     */
    record Rename(String folder, String from, String to) {}

    static Manifest read(Folder folder, String path) throws IOException {
        try (InputStream in = Channels.newInputStream(folder.open(path))) {
            JsonNode json = JsonMapper.shared().readTree(in);
            if (json.required("format").intValue() != FORMAT) {
                throw new IOException(folder.location() + "/" + path + " has format " + json.get("format")
                        + ", which a newer Logmill wrote. Run that release again.");
            }
            List<Rename> renames = new ArrayList<>();
            for (JsonNode rename : json.required("renames")) {
                renames.add(new Rename(
                        rename.required("folder").stringValue(),
                        rename.required("from").stringValue(),
                        rename.required("to").stringValue()));
            }
            return new Manifest(FORMAT, json.required("position").longValue(), renames);
        } catch (JacksonException e) {
            throw new IOException(
                    "Cannot read the manifest " + folder.location() + "/" + path + ": " + e.getOriginalMessage(), e);
        }
    }

    void write(Folder folder, String path) throws IOException {
        try (OutputStream out = folder.create(path)) {
            out.write(JsonMapper.shared().writeValueAsBytes(this));
        }
    }
}
