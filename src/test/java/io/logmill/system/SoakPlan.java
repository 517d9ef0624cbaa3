package io.logmill.system;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Deals faults into rounds. Each round has one kill, because a restart is slow and the other faults fit into it. */
final class SoakPlan {
    private static final int LONGEST_DELAY_MILLIS = 2_000;

    private SoakPlan() {}

    enum Kind {
        KILL(40, 0, 0),
        /** It lasts until the group has dropped the instance, and then for its length. */
        LONG_PAUSE(15, 1_000, 2_500),
        SHORT_PAUSE(70, 200, 1_500),
        REBALANCE(55, 200, 1_000),
        HDFS_OUTAGE(30, 500, 2_500),
        KUDU_OUTAGE(30, 500, 2_500),
        S3_OUTAGE(30, 1_000, 4_000),
        ICEBERG_OUTAGE(30, 1_000, 4_000);

        private final int share;
        private final int shortestMillis;
        private final int longestMillis;

        Kind(int share, int shortestMillis, int longestMillis) {
            this.share = share;
            this.shortestMillis = shortestMillis;
            this.longestMillis = longestMillis;
        }

        private Fault draw(Random random) {
            return new Fault(
                    this,
                    Duration.ofMillis(random.nextInt(LONGEST_DELAY_MILLIS)),
                    Duration.ofMillis(random.nextInt(shortestMillis, longestMillis + 1)));
        }
    }

    record Fault(Kind kind, Duration delay, Duration length) {}

    /** The victim, 0 or 1, is the instance that is killed. The pauses strike the other. */
    record Round(int victim, List<Fault> faults) {
        List<Fault> of(Kind kind) {
            return faults.stream().filter(fault -> fault.kind() == kind).toList();
        }
    }

    static List<Round> of(int faults, Random random) {
        Map<Kind, Integer> counts = counts(faults);
        List<Round> rounds = IntStream.range(0, counts.get(Kind.KILL))
                .mapToObj(round -> new Round(random.nextInt(2), new ArrayList<>()))
                .toList();
        counts.forEach((kind, count) -> {
            List<Round> order = new ArrayList<>(rounds);
            Collections.shuffle(order, random);
            IntStream.range(0, count)
                    .forEach(nth -> order.get(nth % order.size()).faults().add(kind.draw(random)));
        });
        return rounds;
    }

    /** One of each kind, and the rest by their shares. */
    private static Map<Kind, Integer> counts(int faults) {
        int rest = faults - Kind.values().length;
        checkArgument(rest >= 0, "soak.faults must be at least %s, for one of each kind", Kind.values().length);
        int restOfShares =
                Stream.of(Kind.values()).mapToInt(kind -> kind.share - 1).sum();
        Map<Kind, Integer> counts = new EnumMap<>(Kind.class);
        int shares = 0;
        int dealt = 0;
        for (Kind kind : Kind.values()) {
            shares += kind.share - 1;
            int due = rest * shares / restOfShares;
            counts.put(kind, 1 + due - dealt);
            dealt = due;
        }
        return counts;
    }
}
