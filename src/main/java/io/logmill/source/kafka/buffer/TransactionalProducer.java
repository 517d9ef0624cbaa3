package io.logmill.source.kafka.buffer;

import static java.util.Objects.requireNonNull;

import io.logmill.delivery.Failures;
import io.logmill.intake.IdempotencyKey;
import io.logmill.intake.IdempotencyKeys;
import io.logmill.intake.RefusedException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One transactional producer, which stores one request at a time. */
final class TransactionalProducer {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionalProducer.class);
    private static final Duration WAIT_FOR_TURN = Duration.ofSeconds(15);

    private final IdempotencyKeys keys;
    private final ReentrantLock turn = new ReentrantLock(true);
    private @Nullable Producer<byte[], byte[]> producer;
    private boolean commitIsUnanswered;
    private @Nullable IdempotencyKey keyInCommit;

    interface Work {
        void sendWith(Producer<byte[], byte[]> producer) throws IOException;
    }

    TransactionalProducer(IdempotencyKeys keys) {
        this.keys = keys;
    }

    /** Does the work in a transaction, unless the key shows that it was done before. */
    void run(@Nullable IdempotencyKey key, Supplier<Producer<byte[], byte[]>> newProducer, Work work)
            throws IOException {
        try {
            if (!turn.tryLock(WAIT_FOR_TURN.toMillis(), TimeUnit.MILLISECONDS)) {
                throw RefusedException.unavailable("The Kafka buffer is busy or not answering.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw RefusedException.unavailable("The service is shutting down.");
        }
        try {
            // The sender of that request was told to retry, and this may be the retry.
            if (commitIsUnanswered) {
                commit();
            }
            if (!keys.isRepeat(key)) {
                send(newProducer, work);
                keyInCommit = key;
                commit();
            }
        } finally {
            turn.unlock();
        }
    }

    private void send(Supplier<Producer<byte[], byte[]>> newProducer, Work work) throws IOException {
        try {
            if (producer == null) {
                producer = newProducer.get();
                producer.initTransactions();
            }
            producer.beginTransaction();
            work.sendWith(producer);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Commits the transaction. After a timeout, Kafka allows no other call than repeating the commit. */
    private void commit() {
        try {
            commitIsUnanswered = false;
            requireNonNull(producer).commitTransaction();
        } catch (TimeoutException e) {
            commitIsUnanswered = true;
            throw e;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        if (keyInCommit != null) {
            keys.remember(keyInCommit);
            keys.save();
        }
    }

    /**
     * Closes the producer. It first finds out whether an unanswered commit succeeded, so that the pipeline's next version
     * recognises a retry.
     */
    void settleAndClose() {
        if (turn.tryLock()) {
            try {
                if (commitIsUnanswered) {
                    commit();
                }
            } catch (KafkaException e) {
                LOG.warn("A request that was answered with 503 may be in the Kafka buffer: {}", Failures.describe(e));
            } finally {
                turn.unlock();
            }
        }
        close();
    }

    /** Closing aborts an open transaction if the broker answers in time; otherwise the transaction's timeout does. */
    private void close() {
        Producer<byte[], byte[]> closing = producer;
        producer = null;
        if (closing != null) {
            closing.close(Duration.ofSeconds(1));
        }
    }
}
