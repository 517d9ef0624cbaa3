package io.logmill.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.DuckDb;
import io.logmill.testing.Names;
import io.logmill.testing.PackagedService;
import io.logmill.testing.Service;
import io.logmill.testing.TestHdfs;
import io.logmill.testing.TestKafka;
import io.logmill.testing.Unchecked;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Sends numbered lines as a careful shipper would, and then checks with other readers that each is stored
 * exactly once. Every fiftieth is a dead letter.
 */
public final class Ledger implements AutoCloseable {
    private static final long MOST_LINES = 20_000_000;
    private static final int BAD_EVERY = 50;

    final String pipeline = Names.unique("pipeline");
    final String topic = TestKafka.createTopic(2);
    private final Load load;
    private final List<Store> stores;
    private final Path scratch;
    private final AtomicLong numbered = new AtomicLong();
    private final AtomicLong acknowledged = new AtomicLong();
    private final BitSet unanswered = new BitSet();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> senders = new ArrayList<>();
    private volatile boolean sending = true;

    /**
     * How fast each sender sends.
     *
     * @param partOf a line's partition by its number: a or b, and any digits
     */
    public record Load(int batchLines, Duration httpPause, Duration kafkaPause, LongFunction<String> partOf) {
        static final Load HEAVY =
                new Load(200, Duration.ofMillis(40), Duration.ofMillis(100), id -> id % 2 == 0 ? "a" : "b");
    }

    /**
     * What one store holds. A line counts as stored if it is a row or a dead letter.
     *
     * @param wronglyRejected the good lines among the dead letters
     */
    public record Audit(String sink, int rows, int deadLetters, long wronglyRejected, long lost, long doubled) {
        public void assertExactlyOnce() {
            assertThat(wronglyRejected)
                    .as("good lines that are dead letters in %s", sink)
                    .isZero();
            assertThat(rows).as(toString()).isPositive();
            assertThat(lost + doubled).as(toString()).isZero();
        }

        @Override
        public String toString() {
            return "%s: %d rows, %d dead letters, %d lost, %d doubled"
                    .formatted(sink, rows, deadLetters, lost, doubled);
        }
    }

    /** For files on HDFS and a Kudu table. */
    Ledger(Path scratch) {
        this(scratch, Store.onHdfs(TestHdfs.newFolder(), scratch), Store.inKudu(scratch));
    }

    public Ledger(Path scratch, Store... stores) {
        this(scratch, Load.HEAVY, stores);
    }

    public Ledger(Path scratch, Load load, Store... stores) {
        this.scratch = scratch;
        this.load = load;
        this.stores = List.of(stores);
    }

    public String pipeline() {
        return pipeline;
    }

    public String topic() {
        return topic;
    }

    public long acknowledged() {
        return acknowledged.get();
    }

    /** An instance that is not started yet, with a data folder of its own and short timeouts. */
    PackagedService instance(String sources) {
        Path home = scratch.resolve(Names.unique("instance"));
        Service.writePipeline(home, pipeline, """
                %s
                parser: {pattern: '(?<id>\\d+) (?<part>[ab]\\d*) (?<text>.*)'}
                columns: [{name: id, type: int64}, part, text]
                sinks: {%s}
                """.formatted(
                        sources,
                        stores.stream()
                                .map(store -> store.sink() + ": {" + store.keys() + "}")
                                .collect(Collectors.joining(", "))));
        PackagedService service = new PackagedService(
                home,
                TestKafka.setting(),
                "--spring.kafka.consumer.properties.session.timeout.ms=4000",
                "--spring.kafka.consumer.heartbeat-interval=500ms",
                "--spring.kafka.producer.properties.transaction.timeout.ms=8000");
        return service;
    }

    public PackagedService instance() {
        return instance("kafka: {topics: [" + topic + "]}");
    }

    private String line(long id) {
        return id
                + (id % BAD_EVERY == 0 ? " bad" : " " + load.partOf().apply(id) + " some text to give the line a body");
    }

    private void keepSending(Duration pause, LongConsumer sendBatch) {
        senders.add(threads.submit(() -> {
            while (sending && numbered.get() < MOST_LINES) {
                sendBatch.accept(numbered.getAndAdd(load.batchLines()));
                LockSupport.parkNanos(pause.toNanos());
            }
        }));
    }

    /** Null if the connection failed, so that the batch may or may not be stored. */
    private Service.Reply post(Service service, long first) {
        String lines = LongStream.range(first, first + load.batchLines())
                .mapToObj(this::line)
                .collect(Collectors.joining("\n"));
        try {
            Service.Reply reply = service.post(pipeline + "/records", lines, "Idempotency-Key", "batch-" + first);
            assertThat(reply.status()).as(reply.body()).isIn(200, 503);
            acknowledged.addAndGet(reply.status() == 200 ? load.batchLines() : 0);
            return reply;
        } catch (IllegalStateException connectionFailed) {
            return null;
        }
    }

    /** Retries each batch with its key until it is acknowledged. */
    public void sendOverHttp(Service service) {
        keepSending(
                load.httpPause(),
                first -> await().atMost(Duration.ofMinutes(5))
                        .pollDelay(Duration.ZERO)
                        .until(() -> {
                            Service.Reply reply = post(service, first);
                            return reply != null && reply.status() == 200;
                        }));
    }

    /** Tries each batch once. One without an answer must be stored whole or not at all. */
    void sendOnceOverHttp(Service service) {
        keepSending(Duration.ofMillis(100), first -> {
            Service.Reply reply = post(service, first);
            if (reply == null || reply.status() != 200) {
                synchronized (unanswered) {
                    unanswered.set((int) (first / load.batchLines()));
                }
            }
        });
    }

    public void sendOverKafka() {
        KafkaProducer<String, String> producer =
                TestKafka.producer(Map.of("delivery.timeout.ms", 300_000, "max.block.ms", 300_000));
        keepSending(load.kafkaPause(), first -> {
            LongStream.range(first, first + load.batchLines())
                    .mapToObj(id -> producer.send(new ProducerRecord<>(topic, (int) (id / 3 % 2), null, line(id))))
                    .toList()
                    .forEach(sent -> Unchecked.get(sent::get));
            acknowledged.addAndGet(load.batchLines());
        });
        Future<?> sender = senders.get(senders.size() - 1);
        threads.execute(() -> {
            await().forever().until(sender::isDone);
            producer.close();
        });
    }

    /** Waits until the instance commits further rows to both sinks. */
    public void awaitProgress(Service service) {
        for (Store store : stores) {
            String sink = "sink=" + store.sink();
            long before = service.metric("logmill_rows_written_total", sink);
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> service.metric("logmill_rows_written_total", sink) > before);
        }
    }

    /** Waits until so many instances have partitions. */
    public void awaitMembers(int count) {
        String group = "logmill." + pipeline;
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() ->
                        TestKafka.admin()
                                        .describeConsumerGroups(List.of(group))
                                        .all()
                                        .get()
                                        .get(group)
                                        .members()
                                        .stream()
                                        .filter(member -> !member.assignment()
                                                .topicPartitions()
                                                .isEmpty())
                                        .count()
                                == count);
    }

    /** Stops sending, flushes, and checks every sink. Returns the figures. */
    public String settle(Service... services) {
        drain(services);
        List<Audit> audits = audit();
        audits.forEach(Audit::assertExactlyOnce);
        return acknowledged.get() + " lines acknowledged."
                + audits.stream().map(audit -> " " + audit + ".").collect(Collectors.joining());
    }

    /** Stops sending, and flushes. */
    public void drain(Service... services) {
        sending = false;
        senders.forEach(sender -> Unchecked.get(sender::get));
        // A flush ends at a transaction that a killed instance left open, until Kafka aborts that.
        ListTransactionsOptions open = new ListTransactionsOptions()
                .filterStates(List.of(
                        TransactionState.ONGOING, TransactionState.PREPARE_ABORT, TransactionState.PREPARE_COMMIT));
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() ->
                        TestKafka.admin().listTransactions(open).all().get().isEmpty());
        Stream.of(services).forEach(service -> service.flushEventually(pipeline));
    }

    /** Reads every store. */
    public List<Audit> audit() {
        return stores.stream().map(this::audit).toList();
    }

    private Audit audit(Store store) {
        List<String> rows = store.ids().get();
        List<String> deadLetters = DuckDb.deadLetters(
                "split_part(raw, ' ', 1)", store.localDeadLetters().get());
        long wronglyRejected = deadLetters.stream()
                .filter(id -> Long.parseLong(id) % BAD_EVERY != 0)
                .count();
        int[] copies = new int[(int) numbered.get()];
        Stream.concat(rows.stream(), deadLetters.stream()).forEach(id -> copies[Integer.parseInt(id)]++);
        int batch = load.batchLines();
        IntUnaryOperator expected = id -> unanswered.get(id / batch) ? Math.min(1, copies[id / batch * batch]) : 1;
        long lost = IntStream.range(0, copies.length)
                .filter(id -> copies[id] < expected.applyAsInt(id))
                .count();
        long doubled = IntStream.range(0, copies.length)
                .filter(id -> copies[id] > expected.applyAsInt(id))
                .count();
        return new Audit(store.sink(), rows.size(), deadLetters.size(), wronglyRejected, lost, doubled);
    }

    @Override
    public void close() {
        sending = false;
        threads.shutdownNow();
    }

    /** Waits until the group has committed, in every partition, a message that is sent after this call. */
    void awaitCommitsInEveryPartition() {
        Map<TopicPartition, OffsetSpec> latest = Map.of(
                new TopicPartition(topic, 0), OffsetSpec.latest(), new TopicPartition(topic, 1), OffsetSpec.latest());
        Map<TopicPartition, ListOffsetsResult.ListOffsetsResultInfo> ends =
                Unchecked.get(() -> TestKafka.admin().listOffsets(latest).all().get());
        await().atMost(Duration.ofMinutes(2)).ignoreExceptions().until(() -> {
            Map<TopicPartition, OffsetAndMetadata> committed = TestKafka.admin()
                    .listConsumerGroupOffsets("logmill." + pipeline)
                    .partitionsToOffsetAndMetadata()
                    .get();
            return ends.keySet().stream()
                    .allMatch(partition -> committed.get(partition).offset()
                            > ends.get(partition).offset());
        });
    }
}
