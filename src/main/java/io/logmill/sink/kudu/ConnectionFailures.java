package io.logmill.sink.kudu;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import com.google.common.base.Throwables;
import io.logmill.concurrent.Daemons;
import io.logmill.concurrent.Deadline;
import io.logmill.row.Excerpt;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import javax.security.sasl.SaslException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;

/**
 * Remembers why one client's connections fail. Kudu's client retries a failed handshake until the call times out, and
 * tells the cause only to its logger. So this runs the client's network threads, and listens to what they log.
 */
final class ConnectionFailures implements Executor {
    private static final ThreadLocal<ConnectionFailures> OF_THREAD = new ThreadLocal<>();
    private static final TurboFilter LISTENER = new Listener();
    private static final Pattern PEER = Pattern.compile("\\[peer [^(]*\\((.+?)\\)");
    private static final String CLIENT = "org.apache.kudu.client.";
    private static final String REFUSAL = "peer {} sent connection negotiation error";
    private static final int MAX_CHARACTERS = 300;

    /** How long a failure counts as recent. This is well above the client's longest pause between two attempts, which is 4 s. */
    private static final Duration RECENT = Duration.ofSeconds(10);

    private record Failure(String description, Deadline recentUntil) {}

    private volatile @Nullable Failure last;

    ConnectionFailures() {
        // Spring Boot drops the filters when it sets up logging, so adding the filter once for the process is not
        // enough.
        if (LoggerFactory.getILoggerFactory() instanceof LoggerContext logging) {
            logging.getTurboFilterList().addIfAbsent(LISTENER);
        }
    }

    @Override
    public void execute(Runnable eventLoop) {
        Daemons.executor("kudu-nio").execute(() -> {
            OF_THREAD.set(this);
            eventLoop.run();
        });
    }

    /** Returns the client's message for a failed call. If a connection has just failed, the reason for that is put in front. */
    String explain(String message) {
        Failure failure = last;
        String excerpt = Excerpt.of(message, MAX_CHARACTERS);
        return failure == null || failure.recentUntil().hasPassed()
                ? excerpt
                : failure.description() + ". Kudu's client says: " + excerpt;
    }

    private void remember(String description) {
        last = new Failure(Excerpt.of(description, MAX_CHARACTERS), Deadline.after(RECENT));
    }

    private static String describe(String logged, Throwable failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        String what = causes.stream().anyMatch(SSLException.class::isInstance)
                ? "The TLS handshake with "
                : causes.stream().anyMatch(SaslException.class::isInstance)
                        ? "The Kerberos handshake with "
                        : "The connection to ";
        Matcher peer = PEER.matcher(logged);
        Throwable root = Throwables.getRootCause(failure);
        String why =
                Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        return what + (peer.find() ? peer.group(1) : "Kudu") + " failed: " + why;
    }

    /**
     * Listens to the client's log. It is a turbo filter because, unlike an appender, that also sees calls to a logger that is
     * switched off.
     */
    private static final class Listener extends TurboFilter {
        @Override
        public FilterReply decide(
                @Nullable Marker marker,
                Logger logger,
                Level level,
                @Nullable String message,
                Object @Nullable [] arguments,
                @Nullable Throwable failure) {
            ConnectionFailures failures = logger.getName().startsWith(CLIENT) ? OF_THREAD.get() : null;
            if (failures == null || message == null) {
                return FilterReply.NEUTRAL;
            }
            if (failure != null && logger.getName().equals(CLIENT + "Connection")) {
                failures.remember(describe(message, failure));
            } else if (message.startsWith(REFUSAL) && arguments != null && arguments.length == 2) {
                failures.remember("The Kudu server " + arguments[0] + " refused the handshake: " + arguments[1]);
            }
            return FilterReply.NEUTRAL;
        }
    }
}
