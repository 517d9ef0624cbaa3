package io.logmill.sink;

import io.logmill.config.yaml.ConfigException;
import io.logmill.config.yaml.Location;
import io.logmill.config.yaml.YamlMap;
import io.logmill.config.yaml.YamlValue;
import io.logmill.delivery.Sink;
import io.logmill.delivery.upkeep.FutureLimit;
import io.logmill.delivery.upkeep.Retention;
import io.logmill.delivery.upkeep.RowTime;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A sink's {@code retention} and {@code max-future}, each of which is null unless it is set.
 *
 * @param location where the first of the two keys stands in the file
 */
public record TimeLimits(
        Location location,
        @Nullable Duration retention,
        @Nullable Duration maxFuture) {
    private static final Duration LONGEST = Duration.ofDays(365_000);

    public static TimeLimits read(YamlMap sink) {
        Optional<YamlValue> retention = sink.find("retention");
        Optional<YamlValue> maxFuture = sink.find("max-future");
        return new TimeLimits(
                retention.or(() -> maxFuture).map(YamlValue::location).orElse(sink.location()),
                retention.map(TimeLimits::readTime).orElse(null),
                maxFuture.map(TimeLimits::readTime).orElse(null));
    }

    /**
     * Reads a duration, and refuses the unit M, which could mean months or minutes. Other settings allow it, but here a mistake
     * deletes rows.
     */
    public static Duration readTime(YamlValue value) {
        if (value.text().strip().matches("[\\d.]+\\s*M")) {
            throw value.invalid("M could mean months or minutes. Use days, as in 180d, or min.");
        }
        if (value.duration().compareTo(LONGEST) > 0) {
            throw value.invalid("Use at most " + LONGEST.toDays() + "d.");
        }
        return value.duration();
    }

    public boolean isSet() {
        return retention != null || maxFuture != null;
    }

    /** Returns the error for a sink that has no time to which these limits could apply. */
    public ConfigException needTime(String remedy) {
        return location.error("'" + (retention != null ? "retention" : "max-future")
                + "' needs a time partition, and this sink has none. " + remedy);
    }

    public @Nullable Retention retentionOf(Sink sink, Clock clock, Retention.LastUse lastUse) {
        return retention == null ? null : new Retention(retention, clock, sink, lastUse);
    }

    public @Nullable FutureLimit futureLimit(RowTime time, Clock clock) {
        return maxFuture == null ? null : new FutureLimit(time, maxFuture, clock);
    }

    /** Returns the retention if it is set and shorter than {@code other}, or else {@code other}. */
    public Duration retentionOr(Duration other) {
        return retention != null && retention.compareTo(other) < 0 ? retention : other;
    }
}
