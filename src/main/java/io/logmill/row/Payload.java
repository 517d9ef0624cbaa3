package io.logmill.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * Read-only bytes, in memory or in a range of a file, so that a large request or record never has to fit the heap. A payload that
 * lies in a file can be read only while its owner keeps the file open.
 */
public final class Payload {
    public static final Payload EMPTY = of(new byte[0]);

    private static final int SCAN_BYTES = 64 * 1024;

    private final byte[] array;
    private final @Nullable Positioned file;
    private final long start;
    private final long size;

    /** A file that can be read at any position. */
    private interface Positioned {
        int read(ByteBuffer target, long position) throws IOException;
    }

    private Payload(byte[] array, @Nullable Positioned file, long start, long size) {
        this.array = array;
        this.file = file;
        this.start = start;
        this.size = size;
    }

    public static Payload of(byte[] array) {
        return of(array, 0, array.length);
    }

    public static Payload of(byte[] array, int start, int end) {
        return new Payload(array, null, start, end - start);
    }

    public static Payload of(FileChannel file, long start, long size) {
        return new Payload(EMPTY.array, file::read, start, size);
    }

    /** Returns a payload over a whole file. Only one thread may use it. */
    public static Payload of(SeekableByteChannel file) throws IOException {
        return new Payload(
                EMPTY.array, (target, position) -> file.position(position).read(target), 0, file.size());
    }

    public long size() {
        return size;
    }

    public Payload slice(long from, long to) {
        return new Payload(array, file, start + from, to - from);
    }

    /** Copies exactly {@code length} bytes, starting at {@code from}. */
    public void read(long from, byte[] target, int at, int length) throws IOException {
        if (file == null) {
            System.arraycopy(array, (int) (start + from), target, at, length);
            return;
        }
        for (int done = 0; done < length; ) {
            // The JDK keeps a native buffer of the largest read for each thread, so reads stay small.
            ByteBuffer part = ByteBuffer.wrap(target, at + done, Math.min(length - done, 4 * SCAN_BYTES));
            int count = file.read(part, start + from + done);
            if (count < 0) {
                throw new EOFException("The file became shorter while it was being read");
            }
            done += count;
        }
    }

    /** Returns the same bytes, loaded into memory if they are few enough. */
    public Payload loaded() throws IOException {
        return file != null && size <= 4 * SCAN_BYTES ? of(toArray()) : this;
    }

    /** A view of the bytes if they are in memory, or else null. */
    public @Nullable ByteBuffer inMemory() {
        return file == null ? ByteBuffer.wrap(array, (int) start, (int) size) : null;
    }

    public byte byteAt(long position) throws IOException {
        return file == null
                ? array[(int) (start + position)]
                : slice(position, position + 1).toArray()[0];
    }

    /** The first position of {@code wanted} at or after {@code from}, or the size if there is none. */
    public long find(byte wanted, long from) throws IOException {
        byte[] window = new byte[(int) Math.min(SCAN_BYTES, size - from)];
        for (long at = from; at < size; at += window.length) {
            int length = (int) Math.min(window.length, size - at);
            read(at, window, 0, length);
            int found = Bytes.indexOf(window, 0, length, wanted);
            if (found >= 0) {
                return at + found;
            }
        }
        return size;
    }

    public byte[] toArray() throws IOException {
        byte[] copy = new byte[Math.toIntExact(size)];
        read(0, copy, 0, copy.length);
        return copy;
    }

    public void writeTo(OutputStream out) throws IOException {
        if (file == null) {
            out.write(array, (int) start, (int) size);
            return;
        }
        byte[] window = new byte[(int) Math.min(SCAN_BYTES, size)];
        for (long at = 0; at < size; at += window.length) {
            int length = (int) Math.min(window.length, size - at);
            read(at, window, 0, length);
            out.write(window, 0, length);
        }
    }

    public void addTo(Checksum checksum) throws IOException {
        writeTo(new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
    }

    /** Whether every byte belongs to a valid character of the charset. */
    public boolean isTextIn(Charset charset) throws IOException {
        try {
            if (file == null && charset.equals(UTF_8) && Bytes.isAscii(array, (int) start, (int) (start + size))) {
                return true;
            } else if (file == null) {
                charset.newDecoder().decode(ByteBuffer.wrap(array, (int) start, (int) size));
            } else {
                new InputStreamReader(open(), charset.newDecoder()).transferTo(Writer.nullWriter());
            }
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }

    /** A stream over the bytes. It holds no resource, and closing it leaves the file open. */
    public InputStream open() {
        return new InputStream() {
            private long position;

            @Override
            public int read() throws IOException {
                return position == size ? -1 : byteAt(position++) & 0xFF;
            }

            @Override
            public int read(byte[] target, int at, int length) throws IOException {
                if (position == size && length > 0) {
                    return -1;
                }
                int count = (int) Math.min(length, size - position);
                Payload.this.read(position, target, at, count);
                position += count;
                return count;
            }

            @Override
            public long skip(long wanted) {
                long count = Math.max(0, Math.min(wanted, size - position));
                position += count;
                return count;
            }
        };
    }
}
