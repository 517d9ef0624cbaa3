package io.logmill.format.tsfile;

import com.google.common.io.CountingOutputStream;
import io.logmill.format.Codecs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.tsfile.write.writer.TsFileOutput;

/** Lets the library append to a stream that someone else syncs and closes. */
final class StreamOutput implements TsFileOutput {
    private final CountingOutputStream out;

    StreamOutput(OutputStream stream) {
        this.out = new CountingOutputStream(Codecs.leftOpen(stream));
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        out.write(bytes);
    }

    @Override
    public void write(byte value) throws IOException {
        out.write(value);
    }

    @Override
    public void write(ByteBuffer bytes) throws IOException {
        byte[] copy = new byte[bytes.remaining()];
        bytes.duplicate().get(copy);
        out.write(copy);
    }

    @Override
    public long getPosition() {
        return out.getCount();
    }

    @Override
    public OutputStream wrapAsStream() {
        return out;
    }

    @Override
    public void truncate(long size) throws IOException {
        throw new IOException("A staged file cannot be truncated");
    }

    @Override
    public void flush() {}

    @Override
    public void force() {}

    @Override
    public void close() {}
}
