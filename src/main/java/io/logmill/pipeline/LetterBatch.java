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

    private final Pipeline pipeline;
    private final List<Message> messages = new ArrayList<>();
    private long bytes;

    public LetterBatch(Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    /**
     * Adds a letter, and returns whether the batch is full. A full batch must be processed at once, because a very large record
     * is not copied.
     */
    public boolean add(DeadLetter letter) throws IOException {
        Payload raw = letter.raw();
        messages.add(
                of(letter, raw.size() > BATCH_BYTES ? raw : Payload.of(raw.toArray()), charsetOf(letter, pipeline)));
        bytes += LETTER_BYTES + raw.size();
        return bytes > BATCH_BYTES;
    }

    /** Parses the letters, and empties the batch. */
    public Tally process(BatchHandler<ParsedBatch> handler) throws IOException {
        Tally tally = pipeline.process(messages, handler);
        messages.clear();
        bytes = 0;
        return tally;
    }

    /** Returns the letter as a message with its own copy of the record, so that the caller can keep it. */
    public static Message copyOf(DeadLetter letter) throws IOException {
        return of(letter, Payload.of(letter.raw().toArray()), letter.charset());
    }

    /** Like {@link #copyOf(DeadLetter)}, but in the charset in which the pipeline would replay the letter. */
    public static Message copyOf(DeadLetter letter, Pipeline pipeline) throws IOException {
        return of(letter, Payload.of(letter.raw().toArray()), charsetOf(letter, pipeline));
    }

    /** Bytes that were not text are read in the pipeline's charset if they are text in that, since it may be the mend. */
    private static Charset charsetOf(DeadLetter letter, Pipeline pipeline) throws IOException {
        Charset today = pipeline.definition().charset();
        return !today.equals(letter.charset())
                        && !letter.raw().isTextIn(letter.charset())
                        && letter.raw().isTextIn(today)
                ? today
                : letter.charset();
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
