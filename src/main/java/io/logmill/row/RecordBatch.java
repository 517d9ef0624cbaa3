package io.logmill.row;

import java.nio.charset.Charset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Framed records: ranges of one byte array, each with the message that it came from. */
public final class RecordBatch {
    private final byte[] data;
    private int[] bounds;
    private long[] numbers;
    private Source[] sources;
    private int size;
    private long headerBytes;
    private @Nullable Payload oversized;

    /**
     * What neighbouring records of one message share.
     *
     * @param charset the charset of the records' bytes
     * @param decoded whether the message was decoded as a whole, which left U+FFFD wherever it was invalid
     * @param defect what keeps the bytes from being parsed, or null
     */
    public record Source(
            Origin origin,
            Charset charset,
            boolean decoded,
            @Nullable String headerLine,
            @Nullable Defect defect) {
        public boolean fragment() {
            return Defect.FRAGMENT.equals(defect);
        }
    }

    /** The reason why some bytes are not a valid record. Such bytes are never parsed: they become a dead letter or are skipped. */
    public record Defect(Reason reason, String message) {
        /** Marks a Kafka tombstone or an empty request. It is skipped even by a pipeline that turns empty lines into rows. */
        public static final Defect NO_DATA = new Defect(Reason.UNMATCHED_ROW, "the message is empty");

        public static final Defect FRAGMENT = new Defect(
                Reason.RECORD_TOO_LARGE,
                "this is a piece of a record that was too large for the pipeline or for one message of "
                        + "its Kafka buffer; the pieces have the same receive time and index");
    }

    public RecordBatch(byte[] data) {
        this.data = data;
        this.sources = new Source[16 + Math.min(data.length / 200, 1_500)];
        this.bounds = new int[2 * sources.length];
        this.numbers = new long[2 * sources.length];
    }

    public void add(Source source, int start, int end, long index, long line) {
        if (size == sources.length) {
            sources = Arrays.copyOf(sources, size * 2);
            bounds = Arrays.copyOf(bounds, size * 4);
            numbers = Arrays.copyOf(numbers, size * 4);
        }
        sources[size] = source;
        bounds[2 * size] = start;
        bounds[2 * size + 1] = end;
        numbers[2 * size] = index;
        numbers[2 * size + 1] = line;
        size++;
    }

    /** Ends the batch with a record past the size limit. Its bytes are readable only while the batch is handled. */
    public void endWithOversized(Source source, Payload bytes, long index, long line) {
        add(source, 0, 0, index, line);
        oversized = bytes;
    }

    /** Returns the records from {@code from} up to but not including {@code to}, without copying their bytes. */
    public RecordBatch slice(int from, int to) {
        if (from == 0 && to == size) {
            return this;
        }
        RecordBatch slice = new RecordBatch(data);
        for (int record = from; record < to; record++) {
            slice.add(sources[record], start(record), end(record), index(record), line(record));
        }
        slice.oversized = to == size ? oversized : null;
        return slice;
    }

    public int size() {
        return size;
    }

    public byte[] data() {
        return data;
    }

    public int start(int record) {
        return bounds[2 * record];
    }

    public int end(int record) {
        return bounds[2 * record + 1];
    }

    public Source source(int record) {
        return sources[record];
    }

    /** The record's number in its message, from 0. */
    public long index(int record) {
        return numbers[2 * record];
    }

    /** The number of the line in the message on which the record begins, counted from 1. */
    public long line(int record) {
        return numbers[2 * record + 1];
    }

    public boolean hasOversized() {
        return oversized != null;
    }

    public boolean isOversized(int record) {
        return oversized != null && record == size - 1;
    }

    public Payload raw(int record) {
        return oversized != null && record == size - 1 ? oversized : Payload.of(data, start(record), end(record));
    }

    public long retainedBytes() {
        return data.length + 28L * sources.length + headerBytes;
    }

    /** Adds the size of headers that came from envelopes, and returns the batch's total. */
    public long addHeaderBytes(long bytes) {
        headerBytes += bytes;
        return headerBytes;
    }
}
