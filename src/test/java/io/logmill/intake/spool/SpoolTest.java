package io.logmill.intake.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.logmill.concurrent.SharedThreads;
import io.logmill.concurrent.Workers;
import io.logmill.intake.IdempotencyKey;
import io.logmill.intake.IdempotencyKeys;
import io.logmill.intake.RefusedException;
import io.logmill.row.Message;
import io.logmill.row.Micros;
import io.logmill.row.Payload;
import io.logmill.storage.LocalFolder;
import io.logmill.testing.AccessLogs;
import io.logmill.testing.DuckDb;
import io.logmill.testing.Parsed;
import io.logmill.testing.Unchecked;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
    private static final Workers WORKERS = SharedThreads.create().spools();

    @TempDir
    Path folder;

    private final AtomicInteger damages = new AtomicInteger();

    private Spool open() throws IOException {
        return new Spool(folder, 1 << 20, WORKERS, damages::incrementAndGet, cause -> {});
    }

    private static long append(Spool spool, byte[] body, IdempotencyKey key) throws IOException {
        AtomicLong stored = new AtomicLong(-1);
        spool.append(
                new Message(Parsed.ORIGIN, Payload.of(body), Message.Format.TEXT, null),
                key,
                (previous, offset) -> stored.set(offset));
        return stored.get();
    }

    private static long append(Spool spool, String body) throws IOException {
        return append(spool, body.getBytes(UTF_8), null);
    }

    private static IdempotencyKey key(int number, Duration age) {
        return new IdempotencyKey(new UUID(0, number), 0, Micros.of(Instant.EPOCH.plus(age)));
    }

    private static List<String> read(Spool spool) throws IOException {
        List<String> bodies = new ArrayList<>();
        try (SpoolReader reader = spool.newReader()) {
            for (Message next = reader.read(0, spool.end());
                    next != null;
                    next = reader.read(next.origin().offset() + 1, spool.end())) {
                bodies.add(new String(next.payload().toArray(), UTF_8));
            }
        }
        return bodies;
    }

    /** Writes three requests and returns their segment. */
    private Path threeRequests() throws IOException {
        try (Spool spool = open()) {
            for (String body : List.of("first", "other", "third")) {
                append(spool, body);
            }
        }
        return DuckDb.files(folder, ".segment").get(0);
    }

    /** Leaves the segment alone in the folder, with nothing that says how far it was synced. */
    private void restore(Path segment, byte[] content) throws IOException {
        new LocalFolder(folder).delete("");
        Files.createDirectory(folder);
        Files.write(segment, content);
        damages.set(0);
    }

    @Test
    void aTailTornAtAnyByteIsCutOffAndItsOffsetsAreNotUsedAgain() throws IOException {
        Path segment = threeRequests();
        byte[] whole = Files.readAllBytes(segment);
        int entryBytes = (whole.length - SegmentFormat.FILE_HEADER_BYTES) / 3;
        for (int length = 0; length < whole.length; length++) {
            restore(segment, Arrays.copyOf(whole, length));
            try (Spool spool = open()) {
                assertThat(append(spool, "later")).isGreaterThan(2);
                int kept = Math.max(0, length - SegmentFormat.FILE_HEADER_BYTES) / entryBytes;
                assertThat(read(spool))
                        .isEqualTo(Stream.concat(Stream.of("first", "other").limit(kept), Stream.of("later"))
                                .toList());
            }
            assertThat(damages).hasValue(0);
        }
    }

    @Test
    void aSyncedSegmentCutAtAnyByteIsCountedAsDamageOnce() throws IOException {
        Path segment = threeRequests();
        Path mark = DuckDb.files(folder, ".synced").get(0);
        byte[] whole = Files.readAllBytes(segment);
        byte[] marked = Files.readAllBytes(mark);
        for (int length = -1; length < whole.length; length++) {
            restore(segment, Arrays.copyOf(whole, Math.max(0, length)));
            Files.write(mark, marked);
            if (length < 0) {
                Files.delete(segment);
            }
            open().close();
            open().close();
            assertThat(damages).as("%d bytes", length).hasValue(1);
        }
    }

    @Test
    void aSegmentCutWhileItIsInUseIsCountedAsDamage() throws IOException {
        try (Spool spool = open()) {
            append(spool, "first");
            Path segment = DuckDb.files(folder, ".segment").get(0);
            long afterFirst = Files.size(segment);
            append(spool, "other");
            try (FileChannel file = FileChannel.open(segment, WRITE)) {
                file.truncate(afterFirst);
            }
            assertThat(read(spool)).containsExactly("first");
            assertThat(damages).hasValue(1);

            append(spool, "third");
            assertThat(read(spool)).containsExactly("first", "third");
            assertThat(damages).hasValue(1);
        }
    }

    @Test
    void aDeletedFolderCostsOnlyTheSegmentsThatWereClosed() throws IOException {
        try (Spool spool = open()) {
            append(spool, "x".repeat(200_000));
            append(spool, "open".getBytes(UTF_8), key(1, Duration.ZERO));
            new LocalFolder(folder).delete("");

            await().ignoreExceptionsInstanceOf(RefusedException.class).until(() -> append(spool, "later") > 0);
            assertThat(read(spool)).containsExactly("open", "later");
            assertThat(spool.problems()).singleElement().asString().contains("were deleted");
            assertThat(damages).hasValue(1);
        }
        try (Spool spool = open()) {
            assertThat(append(spool, "open".getBytes(UTF_8), key(1, Duration.ZERO)))
                    .isNegative();
            assertThat(read(spool)).containsExactly("open", "later");
        }
    }

    @Test
    void damageAtAnyByteCostsOneRequestWhichIsSetAside() throws IOException {
        Path segment = threeRequests();
        byte[] whole = Files.readAllBytes(segment);
        int entryBytes = (whole.length - SegmentFormat.FILE_HEADER_BYTES) / 3;
        for (int at = 0; at < whole.length; at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= 0x40;
            restore(segment, damaged);
            List<String> expected = new ArrayList<>(List.of("first", "other", "third"));
            String lost = at < SegmentFormat.FILE_HEADER_BYTES
                    ? null
                    : expected.remove((at - SegmentFormat.FILE_HEADER_BYTES) / entryBytes);
            try (Spool spool = open()) {
                assertThat(read(spool)).as("byte %d", at).isEqualTo(expected).isEqualTo(read(spool));
            }
            assertThat(damages).hasValue(lost == null ? 0 : 1);
            assertThat(DuckDb.files(folder, ".damaged"))
                    .hasSize(damages.get())
                    .allSatisfy(copy -> assertThat(copy).hasSize(entryBytes));
        }
    }

    @Test
    void aBodyThatHoldsSpoolEntriesIsNotTakenForThem() throws IOException {
        byte[] entries = Files.readAllBytes(threeRequests());
        try (Spool spool = open()) {
            append(spool, entries, null);
            append(spool, "last");
        }
        Path segment = DuckDb.files(folder, ".segment").get(1);
        byte[] damaged = Files.readAllBytes(segment);
        damaged[SegmentFormat.FILE_HEADER_BYTES] = 0;
        Files.write(segment, damaged);
        try (Spool spool = open()) {
            assertThat(read(spool)).containsExactly("first", "other", "third", "last");
        }
    }

    @Test
    void theStreamAndItsOffsetsOutliveTheRequests() throws IOException {
        String stream;
        try (Spool spool = open()) {
            stream = spool.stream();
            spool.release(append(spool, "a") + 1);
            await().until(() -> spool.sizeInBytes() == 0);
        }
        try (Spool spool = open()) {
            assertThat(spool.stream()).isEqualTo(stream);
            assertThat(append(spool, "b")).isPositive();
            assertThat(read(spool)).containsExactly("b");
        }
    }

    @Test
    void concurrentRequestsAllGetOffsetsOfTheirOwnAndEachKeyIsStoredOnce() throws Exception {
        ExecutorService clients = Executors.newFixedThreadPool(16);
        try (Spool spool = open()) {
            List<Long> offsets = clients
                    .invokeAll(IntStream.range(0, 1_600)
                            .<Callable<Long>>mapToObj(n -> () ->
                                    append(spool, (n / 4 + "x".repeat(999)).getBytes(UTF_8), key(n / 4, Duration.ZERO)))
                            .toList())
                    .stream()
                    .map(result -> Unchecked.get(result::get))
                    .filter(offset -> offset >= 0)
                    .toList();
            assertThat(offsets).hasSize(400).doesNotHaveDuplicates();
            assertThat(read(spool)).hasSize(400).doesNotHaveDuplicates();
            assertThat(DuckDb.files(folder, ".segment")).hasSizeGreaterThan(1);
        } finally {
            clients.shutdown();
        }
    }

    @Test
    void theKeyOfARequestThatWasTornIsForgotten() throws IOException {
        try (Spool spool = open()) {
            append(spool, "body".getBytes(UTF_8), key(1, Duration.ZERO));
        }
        try (RandomAccessFile file =
                new RandomAccessFile(DuckDb.files(folder, ".segment").get(0).toFile(), "rw")) {
            file.seek(file.length() - 1);
            file.write(0);
        }
        try (Spool spool = open()) {
            append(spool, "body".getBytes(UTF_8), key(1, Duration.ZERO));
            assertThat(read(spool)).containsExactly("body");
        }
    }

    @Test
    void keysAreKeptForTheWindowAndTheirFileStaysBounded() throws IOException {
        IdempotencyKeys keys = new IdempotencyKeys(folder);
        int last = 3 * IdempotencyKeys.MAX_KEYS;
        for (int number = 1; number <= last; number++) {
            keys.remember(key(number, Duration.ZERO));
            if (number % 30_000 == 0) {
                keys.save();
            }
        }
        IdempotencyKeys reopened = new IdempotencyKeys(folder);
        assertThat(reopened.isRepeat(key(last, IdempotencyKeys.WINDOW))).isTrue();
        assertThat(reopened.isRepeat(key(last, IdempotencyKeys.WINDOW.plusSeconds(1))))
                .isFalse();
        assertThat(reopened.isRepeat(key(last - IdempotencyKeys.MAX_KEYS + 1, Duration.ZERO)))
                .isTrue();
        assertThat(reopened.isRepeat(key(last - IdempotencyKeys.MAX_KEYS, Duration.ZERO)))
                .isFalse();
        assertThat(Files.size(folder.resolve("idempotency-keys.v1")))
                .isLessThanOrEqualTo(64L * IdempotencyKeys.MAX_KEYS);
    }

    @Test
    void aNewerFormatIsRefusedUntouched() throws IOException {
        Path segment = threeRequests();
        byte[] newer = ByteBuffer.wrap(Files.readAllBytes(segment))
                .putInt(8, 3)
                .putInt(12, ~3)
                .array();
        Files.write(segment, newer);
        assertThatThrownBy(this::open).hasMessageContaining("format 3, which a newer Logmill wrote");
        assertThat(segment).hasBinaryContent(newer);
    }

    /** Appends the second body while the first has not been acknowledged, and returns the bytes that it takes in the spool. */
    private static long appendBehind(Spool spool, byte[] first, byte[] second) throws Exception {
        long before = spool.sizeInBytes();
        FutureTask<Long> later = new FutureTask<>(() -> append(spool, second, null));
        Thread sender = new Thread(later);
        spool.append(
                new Message(Parsed.ORIGIN, Payload.of(first), Message.Format.TEXT, null), null, (previous, offset) -> {
                    sender.start();
                    await().until(() -> LockSupport.getBlocker(sender) instanceof ForkJoinPool.ManagedBlocker);
                });
        later.get();
        return spool.sizeInBytes() - before - first.length;
    }

    @Test
    void aBodyThatMustWaitForTheDiskIsCompressedAndComesBackAsItWas() throws Exception {
        String lines = String.join("\n", AccessLogs.lines(2_000));
        byte[] body = lines.getBytes(UTF_8);
        try (Spool spool = open()) {
            assertThat(appendBehind(spool, body, body)).isBetween(1_000L, body.length / 2L);
            assertThat(read(spool)).containsExactly(lines, lines);
        }
        try (Spool spool = open()) {
            assertThat(read(spool)).containsExactly(lines, lines);
        }
        assertThat(damages).hasValue(0);
    }

    @Test
    void theLinesOfADamagedCompressedBodyAreSetAsideAsText() throws Exception {
        List<String> lines = AccessLogs.lines(3_000);
        byte[] body = String.join("\n", lines).getBytes(UTF_8);
        long stored;
        try (Spool spool = open()) {
            stored = appendBehind(spool, body, body);
        }
        Path segment = Collections.max(DuckDb.files(folder, ".segment"));
        byte[] bytes = Files.readAllBytes(segment);
        int middle = (int) (bytes.length - stored / 2);
        Arrays.fill(bytes, middle, middle + 100, (byte) 0xFF);
        Files.write(segment, bytes);

        try (Spool spool = open()) {
            assertThat(read(spool)).hasSize(1);
        }

        String text = Files.readString(DuckDb.files(folder, ".damaged.txt").get(0));
        assertThat(text).startsWith(lines.get(0)).endsWith(lines.get(2_999)).hasSize(body.length - 65_536);
        assertThat(damages).hasValue(1);
    }

    @Test
    void aBodyThatDoesNotShrinkIsStoredAsItIs() throws Exception {
        byte[] noise = new byte[100_000];
        new Random(1).nextBytes(noise);
        try (Spool spool = open()) {
            appendBehind(spool, noise, noise);
        }
        byte[] segment = Files.readAllBytes(DuckDb.files(folder, ".segment").get(0));
        assertThat(Arrays.copyOfRange(segment, segment.length - noise.length, segment.length))
                .isEqualTo(noise);
        assertThat(new String(segment, UTF_8)).doesNotContain("compression");
    }

    @Test
    void aListenerThatFailsDoesNotTakeItsRequestBack() throws IOException {
        try (Spool spool = open()) {
            Message message = new Message(Parsed.ORIGIN, Payload.of(new byte[] {'a'}), Message.Format.TEXT, null);
            assertThat(spool.append(message, null, (previous, offset) -> {
                        throw new OutOfMemoryError("while keeping the rows");
                    }))
                    .isTrue();
            assertThat(append(spool, "b")).isEqualTo(1);
            assertThat(spool.countFrom(0)).isEqualTo(2);
        }
    }
}
