package io.logmill.config.lookup;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A bounded cache for a function of two strings that is called for every row. Each pair of arguments maps to one slot, and
 * replaces what was there. Threads therefore need no lock, which makes this several times as fast as a cache that tracks the
 * order of use.
 */
public final class RecentAnswers {
    private final AtomicReferenceArray<@Nullable Answer> slots;

    public record Answer(String key, String field, @Nullable String value) {}

    /** The size is a power of two. */
    public RecentAnswers(int size) {
        this.slots = new AtomicReferenceArray<>(size);
    }

    public @Nullable Answer find(String key, String field) {
        Answer answer = slots.get(slotOf(key, field));
        return answer != null && answer.key().equals(key) && answer.field().equals(field) ? answer : null;
    }

    public Answer keep(String key, String field, @Nullable String value) {
        Answer answer = new Answer(key, field, value);
        slots.lazySet(slotOf(key, field), answer);
        return answer;
    }

    private int slotOf(String key, String field) {
        int hash = (key.hashCode() + field.hashCode()) * 0x9E3779B1;
        return (hash ^ (hash >>> 16)) & (slots.length() - 1);
    }
}
