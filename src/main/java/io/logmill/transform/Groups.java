package io.logmill.transform;

import io.logmill.api.Aggregate;
import io.logmill.api.BatchHandler;
import io.logmill.row.RecordBatch;
import io.logmill.row.RowBatch;
import io.logmill.row.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A rollup's open groups. It serves one thread. */
public final class Groups {
    private static final int BATCH_ROWS = 1_024;
    private static final int VALUE_BYTES = 64;

    private final Rollup rollup;
    private final Map<List<@Nullable Object>, List<State<?>>> open = new LinkedHashMap<>();
    /** Partial rows that were closed early, because a sum was full. */
    private final List<Map.Entry<List<@Nullable Object>, List<State<?>>>> full = new ArrayList<>();

    private long bytes;

    static final class State<S> {
        private final Aggregate<S> function;
        private S value;

        State(Aggregate<S> function) {
            this.function = function;
            this.value = function.init();
        }

        void iterate(Object input) {
            value = function.iterate(value, input);
        }

        void merge(List<@Nullable Object> partial) {
            value = function.merge(value, partial);
        }

        List<@Nullable Object> partial() {
            return function.partial(value);
        }

        List<@Nullable Object> result() {
            return Collections.singletonList(function.terminate(value));
        }
    }

    public Groups(Rollup rollup) {
        this.rollup = rollup;
    }

    /** Adds one of the pipeline's rows. */
    public void add(RowBatch rows, int row) {
        List<@Nullable Object> key = key(part -> rollup.keyPart(part, rows, row));
        boolean isNew = !open.containsKey(key);
        List<State<?>> states = statesOf(key);
        for (int i = 0; i < states.size(); i++) {
            int column = rollup.measures().get(i).column();
            Object value = column < 0 ? Long.valueOf(1) : rows.vector(column).getObject(row);
            if (value != null) {
                iterate(key, states, i, value);
                // The state may keep it.
                bytes += isNew && value instanceof String text ? 2L * text.length() : 0;
            }
        }
    }

    private void iterate(List<@Nullable Object> key, List<State<?>> states, int measure, Object value) {
        try {
            states.get(measure).iterate(value);
        } catch (ArithmeticException overflow) {
            List<State<?>> alone = newStates(key);
            alone.set(measure, states.set(measure, alone.get(measure)));
            full.add(Map.entry(key, alone));
            states.get(measure).iterate(value);
        }
    }

    /** Merges stored rows. A file from before an aggregate was added lacks its columns. */
    public void merge(RowBatch stored) {
        int[] places = rollup.partials().names().stream()
                .mapToInt(stored.schema()::indexOf)
                .toArray();
        for (int next = 0; next < stored.size(); next++) {
            int row = next;
            IntFunction<@Nullable Object> values = column ->
                    places[column] < 0 ? null : stored.vector(places[column]).getObject(row);
            List<State<?>> states = statesOf(key(values));
            for (int i = 0; i < states.size(); i++) {
                Rollup.Measure measure = rollup.measures().get(i);
                if (places[measure.firstPartial()] >= 0) {
                    states.get(i)
                            .merge(IntStream.range(
                                            measure.firstPartial(), measure.firstPartial() + measure.partialCount())
                                    .mapToObj(values)
                                    .toList());
                }
            }
        }
    }

    private List<@Nullable Object> key(IntFunction<@Nullable Object> parts) {
        List<@Nullable Object> key = new ArrayList<>(rollup.keyCount());
        for (int part = 0; part < rollup.keyCount(); part++) {
            Object value = parts.apply(part);
            key.add(value instanceof byte[] binary ? ByteBuffer.wrap(binary) : value);
        }
        return key;
    }

    private List<State<?>> statesOf(List<@Nullable Object> key) {
        return open.computeIfAbsent(key, this::newStates);
    }

    private List<State<?>> newStates(List<@Nullable Object> key) {
        List<State<?>> states = new ArrayList<>();
        for (Rollup.Measure measure : rollup.measures()) {
            states.add(new State<>(measure.function()));
            bytes += VALUE_BYTES + (long) measure.function().stateBytes();
        }
        key.forEach(part -> bytes += VALUE_BYTES
                + (part instanceof String text
                        ? 2L * text.length()
                        : part instanceof ByteBuffer binary ? binary.capacity() : 0));
        return states;
    }

    public long memoryInBytes() {
        return bytes;
    }

    /** Hands over a partial row for each group, and forgets the groups. */
    public void drainPartials(BatchHandler<RowBatch> handler) throws IOException {
        drain(rollup.partials(), State::partial, handler);
    }

    public void drainResults(BatchHandler<RowBatch> handler) throws IOException {
        drain(rollup.results(), State::result, handler);
    }

    private void drain(
            Schema schema, Function<State<?>, List<@Nullable Object>> valuesOf, BatchHandler<RowBatch> handler)
            throws IOException {
        full.addAll(open.entrySet());
        for (int from = 0; from < full.size(); from += BATCH_ROWS) {
            RowBatch rows =
                    new RowBatch(schema, new RecordBatch(new byte[0]), Math.min(BATCH_ROWS, full.size() - from));
            for (Map.Entry<List<@Nullable Object>, List<State<?>>> group :
                    full.subList(from, Math.min(full.size(), from + BATCH_ROWS))) {
                List<@Nullable Object> values = new ArrayList<>(group.getKey());
                group.getValue().forEach(state -> values.addAll(valuesOf.apply(state)));
                for (int column = 0; column < schema.size(); column++) {
                    try {
                        rows.vector(column)
                                .appendObject(
                                        values.get(column) instanceof ByteBuffer binary
                                                ? wrapped(binary)
                                                : values.get(column));
                    } catch (ClassCastException | ArithmeticException e) {
                        throw new IOException(
                                "The aggregate of the " + schema.column(column).type() + " column "
                                        + schema.column(column).name() + " gave a value that does not fit: "
                                        + e.getMessage(),
                                e);
                    }
                }
                rows.endRow(0, 0);
            }
            handler.accept(rows);
        }
        full.clear();
        open.clear();
        bytes = 0;
    }

    private static byte[] wrapped(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.capacity()];
        buffer.get(0, bytes);
        return bytes;
    }
}
