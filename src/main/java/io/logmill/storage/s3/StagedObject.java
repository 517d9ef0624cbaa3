package io.logmill.storage.s3;

import static java.util.Objects.requireNonNull;

import io.logmill.storage.DeniedException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * A staged file on S3, which has no rename. The content is an unfinished upload to the final key. The object under the staged
 * name is only a receipt for it, which lets any writer complete or abort the upload.
 */
final class StagedObject implements PartedOutput.Receiver {
    private static final int FORMAT = 1;

    private final Bucket bucket;
    private final String receiptKey;
    private final Supplier<@Nullable String> targetKey;
    private @Nullable OpenUpload upload;

    record Receipt(int format, OpenUpload upload) {}

    StagedObject(Bucket bucket, String receiptKey, Supplier<@Nullable String> targetKey) {
        this.bucket = bucket;
        this.receiptKey = receiptKey;
        this.targetKey = targetKey;
    }

    @Override
    public boolean isReady() {
        return targetKey.get() != null;
    }

    @Override
    public void add(RequestBody part) throws IOException {
        if (upload == null) {
            String key = requireNonNull(targetKey.get());
            // The receipt comes first, so that a crash leaves no upload that nothing leads to.
            writeReceipt(new OpenUpload(key, "", List.of()));
            upload = OpenUpload.begin(bucket, key);
        }
        upload = upload.with(part, bucket);
        writeReceipt(upload);
    }

    @Override
    public void finish(RequestBody part) throws IOException {
        add(part);
    }

    private void writeReceipt(OpenUpload current) throws IOException {
        bucket.put(
                receiptKey, RequestBody.fromBytes(JsonMapper.shared().writeValueAsBytes(new Receipt(FORMAT, current))));
    }

    static void publish(Bucket bucket, String receiptKey) throws IOException {
        OpenUpload upload = readReceipt(bucket, receiptKey);
        if (upload == null) {
            return;
        }
        if (!complete(upload, bucket) && !bucket.has(upload.key()) && bucket.has(receiptKey)) {
            throw new IOException(
                    "The committed file " + upload.key() + " is missing, and so is its upload. Unless you have"
                            + " deleted the file, something has aborted the upload and its rows are lost. To go on, delete s3://"
                            + bucket.name() + "/" + receiptKey + ".");
        }
        remove(upload, bucket, receiptKey);
    }

    private static boolean complete(OpenUpload upload, Bucket bucket) throws IOException {
        try {
            return upload.complete(bucket);
        } catch (IOException e) {
            // When two writers complete one upload at once, the slower one can get any error.
            if (bucket.has(upload.key())) {
                return true;
            }
            throw e;
        }
    }

    static void discard(Bucket bucket, String receiptKey) throws IOException {
        OpenUpload upload = readReceipt(bucket, receiptKey);
        if (upload != null) {
            remove(upload, bucket, receiptKey);
        }
    }

    /** A repeated request may have begun more uploads than the receipt names. */
    private static void remove(OpenUpload upload, Bucket bucket, String receiptKey) throws IOException {
        List<OpenUpload> open;
        try {
            open = OpenUpload.find(bucket, upload.key());
        } catch (DeniedException mayNotList) {
            open = upload.id().isEmpty() || bucket.has(upload.key()) ? List.of() : List.of(upload);
        }
        for (OpenUpload begun : open) {
            begun.abort(bucket);
        }
        bucket.delete(receiptKey);
    }

    private static @Nullable OpenUpload readReceipt(Bucket bucket, String key) throws IOException {
        Optional<byte[]> content = bucket.callUnless(
                Set.of(Bucket.NOT_FOUND),
                s3 -> s3.getObjectAsBytes(
                                request -> request.bucket(bucket.name()).key(key))
                        .asByteArray());
        if (content.isEmpty()) {
            return null;
        }
        String file = "s3://" + bucket.name() + "/" + key;
        try {
            Receipt receipt = JsonMapper.shared().readValue(content.get(), Receipt.class);
            if (receipt.format() > FORMAT) {
                throw new IOException(file + " has format " + receipt.format()
                        + ", which a newer Logmill wrote. Run that release again.");
            }
            return receipt.upload();
        } catch (JacksonException e) {
            throw new IOException(file + " is damaged. Restore it.", e);
        }
    }
}
