package io.logmill.intake;

import io.logmill.api.BatchHandler;
import io.logmill.pipeline.ParsedBatch;
import io.logmill.pipeline.Tally;
import java.io.IOException;

/** The entry point through which a pipeline takes requests. */
public interface Intake {
    /** Finds the intake of a pipeline. */
    interface Directory {
        /** Throws {@link RefusedException} if there is no such pipeline. */
        Intake find(String pipeline) throws RefusedException;
    }

    /** Stores the request durably, whole or not at all. */
    Tally ingest(Request request) throws IOException;

    /** Parses the request, and neither stores nor counts it. */
    Tally preview(Request request, BatchHandler<ParsedBatch> rows) throws IOException;
}
