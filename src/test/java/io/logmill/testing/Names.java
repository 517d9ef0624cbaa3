package io.logmill.testing;

import java.util.concurrent.atomic.AtomicInteger;

public final class Names {
    private static final AtomicInteger NEXT = new AtomicInteger();

    private Names() {}

    public static String unique(String prefix) {
        return prefix + NEXT.incrementAndGet();
    }
}
