package io.logmill.storage.s3;

import io.logmill.storage.DeniedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Sends requests to one bucket, and describes their failures.
 *
 * @param subject the folder that messages name. They leave out keys and request ids, so that a repeated failure reads the same
 */
record Bucket(String name, String subject, Supplier<S3Client> client) {
    static final int NOT_FOUND = 404;
    static final int CONFLICT = 409;
    static final int CONDITION_FAILED = 412;
    static final int NOT_IMPLEMENTED = 501;
    private static final int BAD_REQUEST = 400;

    /** A table bucket answers 405 to what it does not offer. */
    private static final Set<Integer> DENIALS = Set.of(403, 405);

    interface Request<T> {
        T send(S3Client client) throws IOException;
    }

    <T> T call(Request<T> request) throws IOException {
        try {
            return request.send(client.get());
        } catch (AwsServiceException e) {
            throw describe(e);
        } catch (SdkException | UncheckedIOException | IllegalArgumentException e) {
            throw new IOException("Cannot reach " + subject + ": " + causeOf(e));
        }
    }

    /** Like {@link #call}, but an answer with one of the statuses is no failure, and gives an empty result. */
    <T> Optional<T> callUnless(Set<Integer> statuses, Request<T> request) throws IOException {
        return call(s3 -> {
            try {
                return Optional.of(request.send(s3));
            } catch (S3Exception e) {
                if (statuses.contains(e.statusCode()) && !codeOf(e).equals("NoSuchBucket")) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    private IOException describe(AwsServiceException answer) {
        AwsErrorDetails details = answer.awsErrorDetails();
        String code = codeOf(answer);
        String message = (subject + ": the store answered " + answer.statusCode() + " " + code).strip()
                + (details == null || details.errorMessage() == null
                        ? "."
                        : ": " + details.errorMessage().replaceFirst("\\.?\\s*$", "."))
                + switch (code) {
                    case "AccessDenied" -> " Check what the bucket's policy and the credentials allow.";
                    case "ExpiredToken", "InvalidToken", "InvalidAccessKeyId", "SignatureDoesNotMatch" ->
                        " Renew the AWS credentials.";
                    case "NoSuchBucket" -> " Create the bucket.";
                    case "SlowDown" -> " It is throttling requests.";
                    default -> "";
                };
        return DENIALS.contains(answer.statusCode()) ? new DeniedException(message) : new IOException(message);
    }

    private static String codeOf(AwsServiceException answer) {
        return answer.awsErrorDetails() == null
                ? ""
                : Objects.toString(answer.awsErrorDetails().errorCode(), "");
    }

    /** The SDK lists every place where it looked for a setting, at such length that the cause would be cut off. */
    private static String causeOf(RuntimeException failure) {
        String message = String.valueOf(failure.getMessage());
        if (message.startsWith("Unable to load region")) {
            return "there is no region. Set AWS_REGION.";
        } else if (message.startsWith("Unable to load credentials from any")) {
            return "there are no AWS credentials. "
                    + message.replaceFirst("(?s).*?(?=WebIdentityTokenCredentialsProvider\\(\\): )", "");
        }
        return message.replaceFirst(" \\(SDK Attempt Count: \\d+\\)", "");
    }

    void put(String key, RequestBody body) throws IOException {
        call(s3 -> s3.putObject(request -> request.bucket(name).key(key), body));
    }

    boolean has(String key) throws IOException {
        return callUnless(
                        Set.of(NOT_FOUND),
                        s3 -> s3.headObject(request -> request.bucket(name).key(key)))
                .isPresent();
    }

    void delete(String key) throws IOException {
        callUnless(
                Set.of(NOT_FOUND),
                s3 -> s3.deleteObject(request -> request.bucket(name).key(key)));
    }

    /** Not every store takes the request for many keys, and one request for each also gives a failure its own message. */
    void deleteAll(List<String> keys) throws IOException {
        if (keys.size() == 1 || !deleteAtOnce(keys)) {
            for (String key : keys) {
                delete(key);
            }
        }
    }

    private boolean deleteAtOnce(List<String> keys) throws IOException {
        List<ObjectIdentifier> objects = keys.stream()
                .map(key -> ObjectIdentifier.builder().key(key).build())
                .toList();
        return callUnless(
                        Set.of(BAD_REQUEST, NOT_IMPLEMENTED),
                        s3 -> s3.deleteObjects(request -> request.bucket(name)
                                .delete(delete -> delete.objects(objects).quiet(true))))
                .filter(answer -> answer.errors().isEmpty())
                .isPresent();
    }
}
