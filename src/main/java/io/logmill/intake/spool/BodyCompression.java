package io.logmill.intake.spool;

import io.logmill.row.Payload;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;
import org.xerial.snappy.SnappyFramedInputStream;
import org.xerial.snappy.SnappyFramedOutputStream;

/** Keeps a request's body in Snappy's framing format, in which a log takes about a fifth of its size. */
final class BodyCompression {
    /** A smaller body waits for the sync itself, and not for its bytes to be written. */
    private static final int LEAST_BYTES = 64 * 1024;

    /** A larger body would need too much of the heap. */
    private static final int MOST_BYTES = 2 << 20;

    private static final int BLOCK_HEADER_BYTES = 8;
    private static final int BLOCK_TEXT_BYTES = SnappyFramedOutputStream.DEFAULT_BLOCK_SIZE;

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

    /**
     * Writes the text of every block in damaged bytes that can still be expanded. The library's reader would give up at the
     * first bad block, so this looks for a block at each position.
     */
    static void salvage(Payload damaged, OutputStream text) throws IOException {
        InputStream bytes = new BufferedInputStream(damaged.open());
        for (long left = damaged.size(); left > BLOCK_HEADER_BYTES; ) {
            bytes.mark(2 * BLOCK_TEXT_BYTES);
            // A block begins with its type, which is 0 if it is compressed, its length in three bytes, and a checksum.
            int header = ByteBuffer.wrap(bytes.readNBytes(BLOCK_HEADER_BYTES))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .getInt();
            int length = (header >>> Byte.SIZE) - Integer.BYTES;
            byte[] block =
                    (byte) header == 0 && length > 0 && length < BLOCK_TEXT_BYTES ? bytes.readNBytes(length) : null;
            if (block != null && isSound(block)) {
                text.write(Snappy.uncompress(block));
                left -= BLOCK_HEADER_BYTES + block.length;
            } else {
                bytes.reset();
                bytes.skipNBytes(1);
                left--;
            }
        }
    }

    private static boolean isSound(byte[] block) throws IOException {
        try {
            return Snappy.isValidCompressedBuffer(block) && Snappy.uncompressedLength(block) <= BLOCK_TEXT_BYTES;
        } catch (SnappyError | LinkageError cannotLoadNativeCode) {
            return false;
        }
    }
}
