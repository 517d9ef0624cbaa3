package io.logmill.intake;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.logmill.delivery.Failures;
import io.logmill.row.Micros;
import io.logmill.storage.LocalFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Collection;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The idempotency keys of a pipeline's recent requests. The spool stores each key in the same write as its request. This class's
 * file keeps the key after the request has left the spool.
 */
public final class IdempotencyKeys {
    public static final Duration WINDOW = Duration.ofHours(24);
    public static final int MAX_KEYS = 100_000;

    private static final Logger LOG = LoggerFactory.getLogger(IdempotencyKeys.class);
    private static final String FILE_NAME = "idempotency-keys.v1";
    private static final int RECORD_BYTES = 32;

    private final Path folder;
    private final KeyRing ring = new KeyRing(MAX_KEYS);
    private volatile long memoryInBytes;
    private int unsaved;
    private long recordsInFile;

    public IdempotencyKeys(Path folder) throws IOException {
        this.folder = folder;

        ByteBuffer records = ByteBuffer.wrap(Files.notExists(file()) ? new byte[0] : Files.readAllBytes(file()));
        for (; records.remaining() >= RECORD_BYTES; recordsInFile++) {
            int expected = checksum(records.array(), records.position());
            IdempotencyKey key = new IdempotencyKey(
                    new UUID(records.getLong(), records.getLong()), records.getInt(), records.getLong());
            if (records.getInt() == expected) {
                remember(key);
            }
        }
        unsaved = 0;
    }

    /**
     * Whether a request with this key was stored within the window.
     *
     * @throws RefusedException if that request had another body, since dropping this one would lose its lines
     */
    public synchronized boolean isRepeat(@Nullable IdempotencyKey key) throws RefusedException {
        IdempotencyKey earlier = key == null ? null : ring.find(key.name());
        if (key == null
                || earlier == null
                || key.receivedMicros() - earlier.receivedMicros() > WINDOW.toSeconds() * Micros.PER_SECOND) {
            return false;
        }
        if (earlier.bodyChecksum() != key.bodyChecksum()) {
            throw new RefusedException(
                    RefusedException.Kind.UNACCEPTABLE,
                    "This Idempotency-Key was already used for a request with another body. Give each batch a key of its own.");
        }
        return true;
    }

    public synchronized void remember(IdempotencyKey key) {
        if (!key.equals(ring.find(key.name()))) {
            ring.add(key);
            unsaved = Math.min(MAX_KEYS, unsaved + 1);
            memoryInBytes = ring.memoryInBytes();
        }
    }

    /** Returns the memory that the keys take, without waiting for a save that is under way. */
    public long memoryInBytes() {
        return memoryInBytes;
    }

    /** Makes the keys durable, or returns false. A failure must not stop the caller, because a full disk would then never be freed. */
    public synchronized boolean save() {
        try {
            LocalFolder.createDurably(folder);
            if (recordsInFile + unsaved > 2L * MAX_KEYS || (recordsInFile > 0 && Files.notExists(file()))) {
                Path temporary = folder.resolve(FILE_NAME + ".tmp");
                write(temporary, 0, ring.latest(MAX_KEYS));
                Files.move(temporary, file(), StandardCopyOption.ATOMIC_MOVE);
                LocalFolder.syncNames(folder);
                recordsInFile = ring.size();
            } else if (unsaved > 0) {
                write(file(), recordsInFile, ring.latest(unsaved));
                if (recordsInFile == 0) {
                    LocalFolder.syncNames(folder);
                }
                recordsInFile += unsaved;
            }
            unsaved = 0;
            return true;
        } catch (IOException e) {
            LOG.warn(
                    "Cannot save idempotency keys in {}; a restart would forget the latest: {}",
                    folder,
                    Failures.describe(e));
            return false;
        }
    }

    private Path file() {
        return folder.resolve(FILE_NAME);
    }

    private static void write(Path file, long firstRecord, Collection<IdempotencyKey> keys) throws IOException {
        ByteBuffer records = ByteBuffer.allocate(keys.size() * RECORD_BYTES);
        for (IdempotencyKey key : keys) {
            int start = records.position();
            records.putLong(key.name().getMostSignificantBits())
                    .putLong(key.name().getLeastSignificantBits());
            records.putInt(key.bodyChecksum()).putLong(key.receivedMicros()).putInt(checksum(records.array(), start));
        }
        try (FileChannel channel = FileChannel.open(file, CREATE, WRITE)) {
            Channels.newOutputStream(
                            channel.truncate(firstRecord * RECORD_BYTES).position(firstRecord * RECORD_BYTES))
                    .write(records.array());
            channel.force(false);
        }
    }

    private static int checksum(byte[] records, int start) {
        CRC32C checksum = new CRC32C();
        checksum.update(records, start, RECORD_BYTES - Integer.BYTES);
        return (int) checksum.getValue();
    }
}
