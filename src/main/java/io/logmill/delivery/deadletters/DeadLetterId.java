package io.logmill.delivery.deadletters;

import io.logmill.row.DeadLetter;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Identifies a rejected record, in the same way in every sink that keeps it. Ids sort newest request first, and in reading order
 * within a request.
 */
public record DeadLetterId(long receivedMicros, String stream, long offset, long index)
        implements Comparable<DeadLetterId> {
    private static final Pattern TEXT = Pattern.compile("(-?\\d{1,18})~(.+)~(\\d{1,18})~(\\d{1,18})");
    private static final Comparator<DeadLetterId> ORDER = Comparator.comparingLong(DeadLetterId::receivedMicros)
            .reversed()
            .thenComparing(DeadLetterId::stream)
            .thenComparingLong(DeadLetterId::offset)
            .thenComparingLong(DeadLetterId::index);

    static DeadLetterId of(DeadLetter letter) {
        return new DeadLetterId(
                letter.origin().receivedMicros(),
                letter.origin().stream(),
                letter.origin().offset(),
                letter.index());
    }

    /** Reads what {@link #toString} gave, or throws {@link IllegalArgumentException}. */
    public static DeadLetterId parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("not an id");
        }
        return new DeadLetterId(
                Long.parseLong(parts.group(1)),
                parts.group(2),
                Long.parseLong(parts.group(3)),
                Long.parseLong(parts.group(4)));
    }

    @Override
    public int compareTo(DeadLetterId other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return receivedMicros + "~" + stream + "~" + offset + "~" + index;
    }
}
