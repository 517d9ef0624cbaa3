package io.logmill.source.http;

import io.logmill.delivery.RefusedException;
import io.logmill.delivery.RefusedException.Kind;
import io.logmill.delivery.Request;
import io.logmill.row.Excerpt;
import io.logmill.row.Message;
import io.logmill.row.SpillBuffer;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Collections;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.springframework.http.HttpHeaders;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;

/** Reads a request's body, decompressed and within the size limit. */
final class RequestReader {
    private static final Pattern JSON_SUBTYPE =
            Pattern.compile("(x-)?(json|ndjson|jsonl|jsonlines|json-lines)|.*\\+json");

    private final long maxBytes;

    RequestReader(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** The request's body stays in {@code buffer}. */
    Request read(HttpServletRequest request, SpillBuffer buffer) throws IOException {
        Instant received = Instant.now();
        MediaType type = contentType(request);
        boolean gzip = isGzip(request);
        if (!gzip && request.getContentLengthLong() > maxBytes) {
            throw tooLarge();
        }
        copy(request, gzip, buffer);
        Message.Format format =
                JSON_SUBTYPE.matcher(type.getSubtype()).matches() ? Message.Format.JSON : Message.Format.TEXT;
        return new Request(
                buffer.payload(),
                format,
                type.getCharset(),
                received, // The token must reach neither the spool nor a table, even if a column asks for it.
                name -> name.equalsIgnoreCase(HttpHeaders.AUTHORIZATION) ? null : request.getHeader(name));
    }

    private void copy(HttpServletRequest request, boolean gzip, SpillBuffer buffer) throws IOException {
        byte[] chunk = new byte[16 * 1024];
        // The JDK's gzip stream can stop at the end of a member, and ignores a damaged one after it, without a word.
        try (InputStream body = reading(
                () -> gzip
                        ? GzipCompressorInputStream.builder()
                                .setInputStream(request.getInputStream())
                                .setDecompressConcatenated(true)
                                .get()
                        : request.getInputStream(),
                gzip)) {
            for (int count = 0; count >= 0; count = reading(() -> body.read(chunk), gzip)) {
                if (buffer.size() + count > maxBytes) {
                    throw tooLarge();
                }
                buffer.write(chunk, 0, count);
            }
        }
    }

    private interface Read<T> {
        T run() throws IOException;
    }

    /** Failing to read is the sender's trouble, while failing to buffer is ours and passes. */
    private static <T> T reading(Read<T> read, boolean gzip) throws RefusedException {
        try {
            return read.run();
        } catch (IOException e) {
            String cause = Objects.requireNonNullElse(e.getMessage(), "it ends too early");
            throw new RefusedException(
                    Kind.MALFORMED,
                    (gzip ? "The body is not complete, valid gzip: " : "The body cannot be read: ")
                            + Excerpt.of(cause, 200));
        }
    }

    private static MediaType contentType(HttpServletRequest request) throws RefusedException {
        String header = request.getContentType();
        try {
            return header == null || header.isBlank() ? MediaType.TEXT_PLAIN : MediaType.parseMediaType(header);
        } catch (InvalidMediaTypeException e) {
            throw new RefusedException(
                    Kind.UNSUPPORTED,
                    "The Content-Type " + Excerpt.quote(String.valueOf(header))
                            + " is malformed or names an unknown charset. Send, for instance, text/plain; charset=UTF-8.");
        }
    }

    private static boolean isGzip(HttpServletRequest request) throws RefusedException {
        String encoding = String.join(",", Collections.list(request.getHeaders(HttpHeaders.CONTENT_ENCODING)));
        return switch (encoding.strip().toLowerCase(Locale.ROOT)) {
            case "", "identity" -> false;
            case "gzip", "x-gzip" -> true;
            default ->
                throw new RefusedException(
                        Kind.UNSUPPORTED,
                        "The Content-Encoding " + Excerpt.quote(encoding) + " is not supported. Use gzip or none.");
        };
    }

    private RefusedException tooLarge() {
        return new RefusedException(
                Kind.TOO_LARGE,
                "The body is larger than " + maxBytes
                        + " bytes once decompressed. Send smaller batches, or raise logmill.limits.request-size.");
    }
}
