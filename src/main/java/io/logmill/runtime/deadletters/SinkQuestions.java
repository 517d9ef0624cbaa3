package io.logmill.runtime.deadletters;

import io.logmill.concurrent.Daemons;
import io.logmill.concurrent.Deadline;
import io.logmill.delivery.Failures;
import io.logmill.delivery.MeteredSink;
import io.logmill.delivery.Sink;
import io.logmill.delivery.deadletters.DeadLetterQuery;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Asks all sinks the same question at once, so that a sink that is down does not hide the answers of the others. A slow sink goes
 * on working, and the next caller with the same question gets its answer.
 */
final class SinkQuestions<T> {
    /** Limits the unanswered questions, because each one keeps a thread while its store hangs. */
    private static final int MOST_LATE_PER_SINK = 8;

    private static final Duration AFTER_FIRST_ANSWER = Duration.ofSeconds(2);
    private static final Duration KEEP_LATE_ANSWER = Duration.ofSeconds(15);

    private final Answerer<T> answerer;
    private final Map<Question, Open<T>> late = new HashMap<>();

    interface Answerer<T> {
        T answer(Sink sink, DeadLetterQuery query) throws IOException;
    }

    private record Question(String sink, DeadLetterQuery query) {}

    /** A question that has been put to one sink. */
    private static final class Open<T> {
        final CompletableFuture<T> answer = new CompletableFuture<>();
        volatile @Nullable Deadline keptUntil;

        boolean isStale() {
            Deadline end = keptUntil;
            return end != null && end.hasPassed();
        }
    }

    SinkQuestions(Answerer<T> answerer) {
        this.answerer = answerer;
    }

    /**
     * Waits up to {@code patience} for the first answer. It then waits for the other sinks as long again as that answer took,
     * plus a little.
     */
    SinkAnswers<T> ask(List<MeteredSink> sinks, DeadLetterQuery query, Duration patience) {
        long start = System.nanoTime();
        Map<String, Open<T>> asked = new LinkedHashMap<>();
        sinks.forEach(sink -> asked.put(sink.name(), begin(sink.sink(), query)));
        CompletableFuture<Object> first = new CompletableFuture<>();
        CompletableFuture<Void> all = CompletableFuture.allOf(asked.values().stream()
                .map(one -> one.answer.thenAccept(first::complete))
                .toArray(CompletableFuture<?>[]::new));
        if (Deadline.after(patience).await(CompletableFuture.anyOf(first, all))) {
            Deadline.after(AFTER_FIRST_ANSWER.plusNanos(System.nanoTime() - start))
                    .await(all);
        }
        SinkAnswers<T> answers = new SinkAnswers<>(new LinkedHashMap<>(), new LinkedHashMap<>(), new ArrayList<>());
        asked.forEach((sink, one) -> collect(new Question(sink, query), one, answers));
        return answers;
    }

    private synchronized Open<T> begin(Sink sink, DeadLetterQuery query) {
        late.values().removeIf(Open::isStale);
        Open<T> known = late.get(new Question(sink.name(), query));
        if (known != null) {
            return known;
        }
        Open<T> begun = new Open<>();
        if (late.entrySet().stream()
                        .filter(other -> other.getKey().sink().equals(sink.name())
                                && !other.getValue().answer.isDone())
                        .count()
                >= MOST_LATE_PER_SINK) {
            begun.answer.completeExceptionally(new IOException("It has not answered the earlier requests yet."));
            return begun;
        }
        Daemons.executor("dead-letters").execute(() -> {
            try {
                begun.answer.complete(answerer.answer(sink, query));
            } catch (IOException | RuntimeException | Error e) {
                begun.answer.completeExceptionally(e);
            }
            begun.keptUntil = Deadline.after(KEEP_LATE_ANSWER);
        });
        return begun;
    }

    private synchronized void collect(Question question, Open<T> asked, SinkAnswers<T> answers) {
        if (!asked.answer.isDone()) {
            late.putIfAbsent(question, asked);
            answers.pending().add(question.sink());
            return;
        }
        late.remove(question, asked);
        try {
            answers.values().put(question.sink(), asked.answer.join());
        } catch (CompletionException e) {
            answers.problems()
                    .put(
                            question.sink(),
                            Failures.inWords(Failures.describe(Objects.requireNonNullElse(e.getCause(), e))));
        }
    }

    /** Drops a sink's answers after its letters have changed, so that no later caller gets an outdated answer. */
    synchronized void forgetAnswersOf(String sink) {
        late.keySet().removeIf(question -> question.sink().equals(sink));
    }
}
