package io.logmill.row;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects bytes in memory while they are few, and in a temporary file beyond that. */
public final class SpillBuffer extends OutputStream {
    private static final int MEMORY_BYTES = 256 * 1024;

    private final int memoryLimit;
    private final Runnable onClose;
    private byte[] memory;
    private int used;
    private @Nullable FileChannel file;
    private long spilled;

    public SpillBuffer() {
        this(new byte[512], () -> {});
    }

    /** Uses a borrowed array, and runs {@code onClose} when the array is free again. The buffer must be closed only once. */
    public SpillBuffer(byte[] memory, Runnable onClose) {
        this(memory, Math.max(memory.length, MEMORY_BYTES), onClose);
    }

    /** Starts with the given array, which may grow to at most {@code memoryLimit} bytes. Closing the buffer runs {@code onClose}. */
    public SpillBuffer(byte[] memory, int memoryLimit, Runnable onClose) {
        this.memory = memory;
        this.memoryLimit = memoryLimit;
        this.onClose = onClose;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] source, int start, int length) throws IOException {
        for (int done = 0; done < length; ) {
            if (used == memoryLimit) {
                spill();
            }
            int count = Math.min(length - done, memoryLimit - used);
            if (used + count > memory.length) {
                memory = Arrays.copyOf(memory, Math.min(memoryLimit, 2 * (used + count)));
            }
            System.arraycopy(source, start + done, memory, used, count);
            used += count;
            done += count;
        }
    }

    public long size() {
        return spilled + used;
    }

    /** What was written, readable until the next write or {@link #close}. */
    public Payload payload() throws IOException {
        return file == null ? Payload.of(memory, 0, used) : Payload.of(spill(), 0, spilled);
    }

    @Override
    public void close() throws IOException {
        onClose.run();
        clear();
    }

    /** Forgets what was written, so that the buffer can be used again. */
    public void clear() throws IOException {
        FileChannel open = file;
        file = null;
        used = 0;
        spilled = 0;
        if (open != null) {
            open.close();
        }
    }

    private FileChannel spill() throws IOException {
        if (file == null) {
            file = FileChannel.open(Files.createTempFile("logmill-", ".spill"), READ, WRITE, DELETE_ON_CLOSE);
        }
        for (int done = 0; done < used; ) {
            // The JDK keeps a native buffer of the largest write for each thread, so writes stay small.
            done += file.write(ByteBuffer.wrap(memory, done, Math.min(used - done, MEMORY_BYTES)));
        }
        spilled += used;
        used = 0;
        return file;
    }
}
