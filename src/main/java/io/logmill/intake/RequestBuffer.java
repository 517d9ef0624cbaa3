package io.logmill.intake;

import io.logmill.api.BatchHandler;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.pipeline.Pipeline;
import io.logmill.pipeline.Tally;
import io.logmill.row.Message;
import java.io.IOException;
import java.util.List;

/** Where acknowledged requests wait for the sinks: the spool, or a Kafka topic. */
public interface RequestBuffer {
    /** Parses a request for its reply, and throws {@link RefusedException} if it must not be stored. */
    interface Screening {
        Tally parse(Pipeline pipeline, Message message, BatchHandler<ParsedBatch> handler) throws IOException;
    }

    /** Screens the request, and stores it durably unless its key shows that it was stored before. */
    Tally accept(Request request, Screening screening) throws IOException;

    /** Stores a request whose sender gets no reply. None of its records can be refused, because the sender could not be told. */
    default void acceptUnanswered(Request request) throws IOException {
        accept(request, (pipeline, message, handler) -> pipeline.process(List.of(message), handler));
    }

    /** Called once no request is under way. */
    default void close() {}
}
