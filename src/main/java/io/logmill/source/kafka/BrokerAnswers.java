package io.logmill.source.kafka;

import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.Metric;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a consumer has had a response from a broker. If it has not, the last check of its topics still covers all of its
 * records.
 */
final class BrokerAnswers {
    private @Nullable Metric responseTotal;
    private double lastCount = Double.NaN;

    /** Whether a response has come since the previous call. It is always true if the consumer has no metric that counts responses. */
    boolean haveComeSinceLastAsked(Consumer<?, ?> consumer) {
        if (responseTotal == null) {
            responseTotal = consumer.metrics().values().stream()
                    .filter(metric -> metric.metricName().name().equals("response-total")
                            && metric.metricName().group().equals("consumer-metrics"))
                    .findFirst()
                    .orElse(null);
        }
        double before = lastCount;
        lastCount = responseTotal != null && responseTotal.metricValue() instanceof Double total ? total : Double.NaN;
        return lastCount != before;
    }

    /** Makes the next call of {@code haveComeSinceLastAsked} return true, so that a failed check is repeated. */
    void forget() {
        lastCount = Double.NaN;
    }
}
