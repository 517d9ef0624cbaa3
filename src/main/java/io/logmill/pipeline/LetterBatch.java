package io.logmill.pipeline;

import io.logmill.api.BatchHandler;
import io.logmill.row.DeadLetter;
import io.logmill.row.Message;
import io.logmill.row.Payload;
import io.logmill.row.Reason;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;

/** Turns dead letters back into messages, and collects them until there are enough for a run of the pipeline. */
public final class LetterBatch {
    private static final int BATCH_BYTES = 256 * 1024;
    private static final int LETTER_BYTES = 128;

    private final List<Message> messages = new ArrayList<>();
    private long bytes;

    /**
     * Adds a letter, and returns whether the batch is full. A full batch must be processed at once, because a very large record
     * is not copied.
     */
    public boolean add(DeadLetter letter, Charset charset) throws IOException {
        Payload raw = letter.raw();
        messages.add(of(letter, raw.size() > BATCH_BYTES ? raw : Payload.of(raw.toArray()), charset));
        bytes += LETTER_BYTES + raw.size();
        return bytes > BATCH_BYTES;
    }

    /** Parses the letters, and empties the batch. */
    public Tally process(Pipeline pipeline, BatchHandler<ParsedBatch> handler) throws IOException {
        Tally tally = pipeline.process(messages, handler);
        messages.clear();
        bytes = 0;
        return tally;
    }

    /** Returns the letter as a message with its own copy of the record, so that the caller can keep it. */
    public static Message copyOf(DeadLetter letter) throws IOException {
        return of(letter, Payload.of(letter.raw().toArray()), letter.charset());
    }

    private static Message of(DeadLetter letter, Payload raw, Charset charset) {
        return new Message(
                letter.origin(),
                raw,
                letter.fragment()
                        ? Message.Format.FRAGMENT
                        : letter.reason() == Reason.BAD_ENVELOPE ? Message.Format.ENVELOPE : Message.Format.RECORD,
                charset,
                new Message.Part(
                        letter.index(),
                        letter.line(),
                        letter.headerLine(),
                        letter.reason() == Reason.INVALID_ENCODING));
    }
}
