package io.logmill.sink;

import static java.util.Objects.requireNonNull;

import io.logmill.config.PipelineDefinition;
import io.logmill.config.sink.SinkDefinition;
import io.logmill.delivery.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Keeps a copy on disk of the last known columns of a sink's table, so that a pipeline that lists no columns can start while the
 * store is down.
 */
public final class RememberedShape<T> {
    private static final Logger LOG = LoggerFactory.getLogger(RememberedShape.class);

    private final Path file;
    private final PipelineDefinition pipeline;
    private final Class<T> type;

    public interface LookUp<T> {
        /** Empty if there is no such table. */
        Optional<T> ask() throws IOException;
    }

    public RememberedShape(Path folder, PipelineDefinition pipeline, SinkDefinition sink, Class<T> type) {
        this.file = folder.resolve(pipeline.name()).resolve(sink.name() + ".json");
        this.pipeline = pipeline;
        this.type = type;
    }

    /** {@code isOfSameTable} tells whether a remembered answer is about the table that the sink names now. */
    public Optional<T> find(LookUp<T> store, Predicate<T> isOfSameTable) throws IOException {
        Optional<T> shape;
        try {
            shape = store.ask();
        } catch (IOException unreachable) {
            // A pipeline that lists its own columns does not need the copy, and must not fail because the copy is out
            // of date.
            T remembered = pipeline.storedColumns().isEmpty() ? read() : null;
            if (remembered == null || !isOfSameTable.test(remembered)) {
                throw unreachable;
            }
            LOG.warn(
                    "Pipeline {} uses the columns that it last saw in its table. {}",
                    pipeline.name(),
                    unreachable.getMessage());
            return Optional.of(remembered);
        }
        shape.ifPresent(this::write);
        return shape;
    }

    private @Nullable T read() {
        try {
            return JsonMapper.shared().readValue(file, type);
        } catch (JacksonException absentOrTorn) {
            return null;
        }
    }

    private void write(T shape) {
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
            Path temporary = Files.write(
                    file.resolveSibling("writing.tmp"), JsonMapper.shared().writeValueAsBytes(shape));
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            LOG.warn("Cannot keep the table's columns in {}: {}", file, Failures.describe(e));
        }
    }
}
