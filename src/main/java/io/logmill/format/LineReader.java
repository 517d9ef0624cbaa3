package io.logmill.format;

import io.logmill.api.BatchHandler;
import io.logmill.api.DataFile;
import io.logmill.api.RecordEnds;
import io.logmill.row.Payload;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Cuts a stream into records, holding little more than one in memory. */
public final class LineReader {
    private LineReader() {}

    /** Hands over each record of a file, without its line end. The bytes are valid until the handler returns. */
    public static void read(DataFile file, RecordEnds ends, BatchHandler<Payload> handler) throws IOException {
        try (InputStream in = Codecs.open(file)) {
            byte[] text = new byte[256 * 1024];
            int start = 0;
            int used = 0;
            for (boolean exhausted = false; start < used || !exhausted; ) {
                int end = ends.find(text, start, used, ends.terminator(), exhausted);
                if (end >= 0 || exhausted) {
                    int stop = end >= 0 ? end : used;
                    handler.accept(Payload.of(text, start, ends.trim(text, start, stop)));
                    start = stop + 1;
                } else {
                    text = Arrays.copyOfRange(text, start, start + Math.max(text.length, 2 * (used - start)));
                    used -= start;
                    start = 0;
                    used += in.readNBytes(text, used, text.length - used);
                    exhausted = used < text.length;
                }
            }
        }
    }
}
