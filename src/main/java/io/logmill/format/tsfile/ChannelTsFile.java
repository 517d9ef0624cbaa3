package io.logmill.format.tsfile;

import io.logmill.api.DataFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.tsfile.common.conf.TSFileConfig;
import org.apache.tsfile.fileSystem.FSFactoryProducer;
import org.apache.tsfile.fileSystem.fileInputFactory.FileInputFactory;
import org.apache.tsfile.read.TsFileSequenceReader;
import org.apache.tsfile.read.reader.TsFileInput;

/** Lets the library read a channel, from several threads. */
final class ChannelTsFile implements TsFileInput {
    private static final Map<String, TsFileInput> OPENING = new ConcurrentHashMap<>();

    private final SeekableByteChannel channel;
    private final String name;
    private long position;

    // Given an input, the library takes every file for version 4 and finds no rows in version 3. So it is given a name.
    static {
        FileInputFactory files = FSFactoryProducer.getFileInputFactory();
        FSFactoryProducer.setFileInputFactory(
                path -> OPENING.containsKey(path) ? OPENING.get(path) : files.getTsFileInput(path));
    }

    private ChannelTsFile(DataFile file) {
        this.channel = file.channel();
        this.name = file.name();
    }

    static TsFileSequenceReader open(DataFile file) throws IOException {
        ChannelTsFile input = new ChannelTsFile(file);
        String head = input.textAt(0, TSFileConfig.MAGIC_STRING.length() + 1);
        if (!head.matches(TSFileConfig.MAGIC_STRING + "[\3\4]")) {
            throw new IOException("it is not a TsFile of version 3 or 4");
        } else if (input.size() < 2L * head.length()
                || !input.textAt(input.size() - TSFileConfig.MAGIC_STRING.length(), head.length())
                        .equals(TSFileConfig.MAGIC_STRING)) {
            throw new IOException("the TsFile has no index: it is still being written, or was cut short");
        }
        String key = file.name() + "-" + UUID.randomUUID();
        OPENING.put(key, input);
        try {
            return new TsFileSequenceReader(key);
        } finally {
            OPENING.remove(key);
        }
    }

    private String textAt(long place, int length) throws IOException {
        byte[] bytes = new byte[length];
        return new String(bytes, 0, Math.max(0, read(ByteBuffer.wrap(bytes), place)), StandardCharsets.ISO_8859_1);
    }

    @Override
    public long size() throws IOException {
        return channel.size();
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public TsFileInput position(long target) {
        position = target;
        return this;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        int count = read(target, position);
        position += Math.max(count, 0);
        return count;
    }

    /** It fills the buffer, because the library does not always look at the count. */
    @Override
    public synchronized int read(ByteBuffer target, long place) throws IOException {
        int wanted = (int) Math.min(target.remaining(), size() - place);
        int done = 0;
        while (done < wanted) {
            int count = channel.position(place + done).read(target);
            if (count < 0) {
                throw new EOFException("The file became shorter while it was being read");
            }
            done += count;
        }
        return wanted <= 0 && target.hasRemaining() ? -1 : done;
    }

    @Override
    public InputStream wrapAsInputStream() {
        return Channels.newInputStream(new ReadableByteChannel() {
            @Override
            public int read(ByteBuffer target) throws IOException {
                return ChannelTsFile.this.read(target);
            }

            @Override
            public boolean isOpen() {
                return true;
            }

            @Override
            public void close() {}
        });
    }

    /** The channel is the caller's. */
    @Override
    public void close() {}

    @Override
    public String getFilePath() {
        return name;
    }
}
