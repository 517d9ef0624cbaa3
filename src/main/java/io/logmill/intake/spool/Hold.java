package io.logmill.intake.spool;

import io.logmill.concurrent.Deadline;
import io.logmill.parse.framing.WriterKey;
import io.logmill.row.Payload;
import java.util.Map;

/**
 * The lines of one sender that wait for the rest of their records. They are stored in the same write as each of the sender's
 * requests, and the latest request has the current hold. So whenever the process dies, each line is either part of one request or
 * held.
 *
 * @param lines the packed lines; empty if nothing is held
 * @param silentAt when each writer's record ends unless another line comes; empty after a restart
 */
record Hold(String sender, Payload lines, Map<WriterKey, Deadline> silentAt) {
    /** All syslog peers count as one sender, because a listener's batches mix their lines. */
    static final String SYSLOG_SENDER = "syslog";

    static Hold nothing(String sender) {
        return new Hold(sender, Payload.EMPTY, Map.of());
    }
}
