package io.logmill.format.tsfile;

import com.google.common.util.concurrent.Uninterruptibles;
import io.logmill.api.BatchHandler;
import io.logmill.row.RowBatch;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** Decodes the parts of a file on several threads, and hands their rows over in order. */
final class Splits {
    private static final int THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());
    private static final int BATCHES_AHEAD = 32;

    private Splits() {}

    interface Split {
        void read(BatchHandler<RowBatch> handler) throws IOException;
    }

    /** An empty entry marks the end. */
    private record Running(BlockingQueue<Optional<RowBatch>> batches, Future<?> outcome) {}

    static void readInOrder(Iterator<Split> splits, BatchHandler<RowBatch> handler) throws IOException {
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        Deque<Running> running = new ArrayDeque<>();
        AtomicBoolean isAbandoned = new AtomicBoolean();
        try {
            while (splits.hasNext() || !running.isEmpty()) {
                while (splits.hasNext() && running.size() < THREADS) {
                    running.add(start(splits.next(), pool, isAbandoned));
                }
                for (Optional<RowBatch> batch = running.element().batches().take();
                        batch.isPresent();
                        batch = running.element().batches().take()) {
                    handler.accept(batch.get());
                }
                running.remove().outcome().get();
            }
        } catch (ExecutionException e) {
            throw new IOException("a part of it cannot be decoded: " + e.getCause(), e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            // The threads are not interrupted, since that would close the caller's channel.
            isAbandoned.set(true);
            running.forEach(split -> split.batches().clear());
            pool.shutdown();
            Uninterruptibles.awaitTerminationUninterruptibly(pool);
        }
    }

    private static Running start(Split split, ExecutorService pool, AtomicBoolean isAbandoned) {
        BlockingQueue<Optional<RowBatch>> batches = new ArrayBlockingQueue<>(BATCHES_AHEAD);
        return new Running(batches, pool.submit(() -> {
            try {
                split.read(rows -> {
                    if (isAbandoned.get()) {
                        throw new InterruptedIOException();
                    }
                    Uninterruptibles.putUninterruptibly(batches, Optional.of(rows));
                });
                return split;
            } finally {
                batches.put(Optional.empty());
            }
        }));
    }
}
