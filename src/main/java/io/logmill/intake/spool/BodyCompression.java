package io.logmill.intake.spool;

import io.logmill.row.Payload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.SnappyError;
import org.xerial.snappy.SnappyFramedInputStream;
import org.xerial.snappy.SnappyFramedOutputStream;

/** Keeps a request's body in Snappy's framing format, in which a log takes about a fifth of its size. */
final class BodyCompression {
    /** A smaller body waits for the sync itself, and not for its bytes to be written. */
    private static final int LEAST_BYTES = 64 * 1024;

    /** A larger body would need too much of the heap. */
    private static final int MOST_BYTES = 2 << 20;

    private BodyCompression() {}

    /** Returns null if the body is too small or too large, if it shrinks by less than a quarter, or if Snappy cannot run here. */
    static @Nullable Payload compress(Payload body) throws IOException {
        if (body.size() < LEAST_BYTES || body.size() > MOST_BYTES || body.inMemory() == null) {
            return null;
        }
        int size = (int) body.size();
        ByteArrayOutputStream compressed = new ByteArrayOutputStream(size / 4);
        try (OutputStream frames = new SnappyFramedOutputStream(compressed)) {
            body.writeTo(frames);
        } catch (SnappyError | LinkageError cannotLoadNativeCode) {
            return null;
        }
        return compressed.size() < size / 4 * 3 ? Payload.of(compressed.toByteArray()) : null;
    }

    static Payload expand(Payload stored) throws IOException {
        try (InputStream frames = new SnappyFramedInputStream(stored.open(), false)) {
            return Payload.of(frames.readAllBytes());
        }
    }
}
