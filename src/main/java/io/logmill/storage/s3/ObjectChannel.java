package io.logmill.storage.s3;

import io.logmill.storage.ReadOnlyChannel;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** An object as a read-only channel. It keeps one response open for as long as reading goes on in order. */
final class ObjectChannel extends ReadOnlyChannel {
    /** Reading this much costs less than a new request. */
    private static final int CHEAP_BYTES = 256 * 1024;

    private final Bucket bucket;
    private final String key;
    private final long size;
    private final String version;
    private final byte[] chunk = new byte[32 * 1024];
    private @Nullable ResponseInputStream<GetObjectResponse> response;
    private long responsePosition;
    private long position;
    private boolean isOpen = true;

    ObjectChannel(Bucket bucket, String key) throws IOException {
        this.bucket = bucket;
        this.key = key;
        ResponseInputStream<GetObjectResponse> first = bucket.callUnless(
                        Set.of(Bucket.NOT_FOUND),
                        s3 -> s3.getObject(
                                request -> request.bucket(bucket.name()).key(key)))
                .orElseThrow(() -> new NoSuchFileException("s3://" + bucket.name() + "/" + key));
        this.response = first;
        this.size = first.response().contentLength();
        this.version = first.response().eTag();
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        if (position >= size) {
            return -1;
        }
        try {
            return readOnce(target);
        } catch (IOException e) {
            // Stores close a response that was left unread for a while.
            dropResponse();
            return readOnce(target);
        }
    }

    private int readOnce(ByteBuffer target) throws IOException {
        if (position < responsePosition || position - responsePosition > CHEAP_BYTES) {
            dropResponse();
        }
        if (response == null) {
            response = bucket.call(s3 -> s3.getObject(request ->
                    request.bucket(bucket.name()).key(key).ifMatch(version).range("bytes=" + position + "-")));
            responsePosition = position;
        }
        InputStream in = response;
        int count = bucket.call(s3 -> {
            in.skipNBytes(position - responsePosition);
            return in.read(chunk, 0, Math.min(chunk.length, target.remaining()));
        });
        if (count < 0) {
            throw new EOFException("The store has sent only a part of " + key);
        }
        target.put(chunk, 0, count);
        position += count;
        responsePosition = position;
        return count;
    }

    /** Closing would first read the rest of the object. */
    private void dropResponse() throws IOException {
        if (response != null && responsePosition < size) {
            response.abort();
        } else if (response != null) {
            response.close();
        }
        response = null;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public SeekableByteChannel position(long newPosition) {
        position = newPosition;
        return this;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public boolean isOpen() {
        return isOpen;
    }

    @Override
    public void close() throws IOException {
        isOpen = false;
        dropResponse();
    }
}
