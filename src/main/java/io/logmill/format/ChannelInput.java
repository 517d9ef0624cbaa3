package io.logmill.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;

/** Lets Hadoop's readers seek in a channel that someone else closes. */
public final class ChannelInput extends FSInputStream {
    private final SeekableByteChannel channel;
    private long position;

    private ChannelInput(SeekableByteChannel channel) {
        this.channel = channel;
    }

    public static FSDataInputStream of(SeekableByteChannel channel) {
        return new FSDataInputStream(
                new org.apache.hadoop.fs.BufferedFSInputStream(new ChannelInput(channel), 64 * 1024));
    }

    @Override
    public void seek(long target) {
        position = target;
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public boolean seekToNewSource(long target) {
        return false;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int start, int length) throws IOException {
        int count = channel.position(position).read(ByteBuffer.wrap(target, start, length));
        position += Math.max(count, 0);
        return count;
    }
}
