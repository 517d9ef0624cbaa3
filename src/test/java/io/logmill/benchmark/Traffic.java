package io.logmill.benchmark;

import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Invents a web site's requests from a fixed seed: skewed clients and pages, and a unique query on a third. */
final class Traffic {
    private static final Instant START = Instant.parse("2025-05-06T00:00:00Z");
    private static final int REQUESTS_PER_SECOND = 200;
    private static final String[] WORDS =
            "admin blog book cart catalog css data download forum img js login offers posts review user video"
                    .split(" ");
    private static final String[] SYSTEMS = {
        "Windows NT 10.0; Win64; x64", "Macintosh; Intel Mac OS X 10_15_7", "X11; Linux x86_64"
    };

    private final SplittableRandom random = new SplittableRandom(1);
    private final Skewed clients = new Skewed(
            50_000, rank -> "198." + random.nextInt(18, 20) + "." + random.nextInt(256) + "." + random.nextInt(256));
    private final Skewed pages = new Skewed(20_000, this::page);
    private final Skewed referers =
            new Skewed(2_001, rank -> rank == 0 ? "-" : "https://www.example.org" + pages.values[rank - 1]);
    private final Skewed agents = new Skewed(300, Traffic::agent);
    private int count;

    /** {@code size} is "-" for an answer without a body. */
    record Request(
            String client,
            Instant time,
            String method,
            String path,
            int status,
            String size,
            String referer,
            String agent) {}

    Request next() {
        int percentile = random.nextInt(100);
        int status =
                percentile < 88 ? 200 : percentile < 93 ? 304 : percentile < 97 ? 404 : percentile < 99 ? 301 : 500;
        int twentieth = random.nextInt(20);
        return new Request(
                clients.next(),
                START.plusSeconds(count++ / REQUESTS_PER_SECOND),
                twentieth < 17 ? "GET" : twentieth < 19 ? "POST" : "HEAD",
                pages.next()
                        + (random.nextInt(3) == 0 ? "?id=" + HexFormat.of().toHexDigits(random.nextLong(), 12) : ""),
                status,
                status == 304 ? "-" : Long.toString((long) Math.exp(random.nextGaussian(9, 1.5))),
                referers.next(),
                agents.next());
    }

    private String page(int rank) {
        return random.ints(random.nextInt(2, 5), 0, WORDS.length)
                .mapToObj(word -> WORDS[word])
                .collect(Collectors.joining("/", "/", "/" + rank + ".html"));
    }

    private static String agent(int rank) {
        int version = 140 - rank / SYSTEMS.length;
        return "Mozilla/5.0 (%s) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.%d.0 Safari/537.36"
                .formatted(SYSTEMS[rank % SYSTEMS.length], version, 1_000 + version * 43);
    }

    /** Values drawn by Zipf's law: the nth is 1/n as frequent as the first. */
    private final class Skewed {
        private final String[] values;
        private final double[] weightUpTo;

        Skewed(int size, IntFunction<String> valueOfRank) {
            values = IntStream.range(0, size).mapToObj(valueOfRank).toArray(String[]::new);
            weightUpTo = IntStream.rangeClosed(1, size)
                    .mapToDouble(rank -> 1.0 / rank)
                    .toArray();
            for (int rank = 1; rank < size; rank++) {
                weightUpTo[rank] += weightUpTo[rank - 1];
            }
        }

        String next() {
            int found = Arrays.binarySearch(weightUpTo, random.nextDouble(weightUpTo[values.length - 1]));
            return values[found < 0 ? -found - 1 : found];
        }
    }
}
