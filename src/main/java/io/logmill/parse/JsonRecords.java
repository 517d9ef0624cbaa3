package io.logmill.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.logmill.row.Excerpt;
import io.logmill.row.Payload;
import io.logmill.row.SpillBuffer;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** Reads the records of a JSON message: the strings of an array, or strings one after another. */
final class JsonRecords {
    /** Strings are streamed, and the size limit of a record is what bounds them. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private JsonRecords() {}

    static void read(Payload body, Charset charset, RecordBuffer records) throws IOException {
        try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), withoutByteOrderMark(body, charset));
                SpillBuffer record = new SpillBuffer()) {
            Writer utf8 = new OutputStreamWriter(
                    record,
                    UTF_8.newEncoder()
                            .onMalformedInput(CodingErrorAction.REPLACE)
                            .replaceWith("\uFFFD".getBytes(UTF_8)));
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.VALUE_STRING) {
                    json.readString(utf8);
                    // The extra line break makes the encoder give up on half a surrogate pair at the end.
                    utf8.write('\n');
                    utf8.flush();
                    records.addWhole(
                            Framer.withoutFinalLineBreak(record.payload().slice(0, record.size() - 1)));
                    record.clear();
                } else if (token != JsonToken.END_ARRAY
                        && (token != JsonToken.START_ARRAY
                                || json.streamReadContext().getNestingDepth() > 1)) {
                    throw malformed("it holds something other than a string", json.currentTokenLocation());
                }
            }
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (JacksonException e) {
            throw malformed(
                    Excerpt.of(e.getOriginalMessage().replaceFirst(" \\([^(]*\\[Source: .*", ""), 200),
                    e.getLocation());
        }
    }

    private static Reader withoutByteOrderMark(Payload body, Charset charset) throws IOException {
        PushbackReader text = new PushbackReader(new InputStreamReader(body.open(), charset));
        int first = text.read();
        if (first >= 0 && first != '\uFEFF') {
            text.unread(first);
        }
        return text;
    }

    private static MalformedMessageException malformed(String problem, @Nullable TokenStreamLocation at) {
        String where = at == null ? "" : " (line " + at.getLineNr() + ", column " + at.getColumnNr() + ")";
        return new MalformedMessageException("The body is not a JSON array of strings: " + problem + where
                + ". To send raw lines, use Content-Type: text/plain.");
    }
}
