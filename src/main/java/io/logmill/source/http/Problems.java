package io.logmill.source.http;

import io.logmill.delivery.Failures;
import io.logmill.delivery.RefusedException;
import io.logmill.pipeline.Tally;
import io.logmill.row.Excerpt;
import java.io.IOException;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;

/** Answers every refusal as an RFC 9457 problem. */
@RestControllerAdvice
public class Problems extends ResponseEntityExceptionHandler {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);
    private static final String RETRY_AFTER_SECONDS = "2";
    private static final int DETAIL_CHARACTERS = 900;

    @ExceptionHandler
    ResponseEntity<ProblemDetail> refused(RefusedException refusal) {
        Tally tally = refusal.tally();
        return problem(
                statusOf(refusal),
                String.valueOf(refusal.getMessage()),
                tally == null ? Map.of() : IngestReply.of(tally));
    }

    static HttpStatus statusOf(RefusedException refusal) {
        return switch (refusal.kind()) {
            case MALFORMED -> HttpStatus.BAD_REQUEST;
            case UNKNOWN -> HttpStatus.NOT_FOUND;
            case TOO_LARGE -> HttpStatus.CONTENT_TOO_LARGE;
            case UNSUPPORTED -> HttpStatus.UNSUPPORTED_MEDIA_TYPE;
            case UNACCEPTABLE -> HttpStatus.UNPROCESSABLE_CONTENT;
            case UNAVAILABLE -> HttpStatus.SERVICE_UNAVAILABLE;
        };
    }

    /** Never 500, on which the OpenTelemetry Collector drops the batch. */
    @ExceptionHandler
    ResponseEntity<ProblemDetail> failed(Exception failure) {
        LOG.error("A request failed: {}", Failures.describe(failure), failure instanceof IOException ? null : failure);
        return problem(HttpStatus.SERVICE_UNAVAILABLE, "The request failed: " + Failures.describe(failure), Map.of());
    }

    public static ResponseEntity<ProblemDetail> problem(HttpStatus status, String detail, Map<String, Object> more) {
        ProblemDetail problem = ProblemDetail.forStatusAndDetail(status, Excerpt.of(detail, DETAIL_CHARACTERS));
        more.forEach(problem::setProperty);
        return begin(status).contentType(MediaType.APPLICATION_PROBLEM_JSON).body(problem);
    }

    static ResponseEntity.BodyBuilder begin(HttpStatus status) {
        ResponseEntity.BodyBuilder response = ResponseEntity.status(status);
        return status == HttpStatus.SERVICE_UNAVAILABLE
                ? response.header(HttpHeaders.RETRY_AFTER, RETRY_AFTER_SECONDS)
                : response;
    }
}
