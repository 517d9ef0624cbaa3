package io.logmill.row;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;

/**
 * How a date or timestamp column reads its text.
 *
 * @param layouts the layouts to try, in order
 * @param zone the zone for text that names none
 */
public record TimeFormat(List<TimeLayout> layouts, ZoneId zone, Overlap overlap) {
    public static final TimeFormat ISO_IN_UTC =
            new TimeFormat(List.of(TimeLayout.named("iso8601", Locale.ENGLISH)), ZoneOffset.UTC, Overlap.EARLIER);

    /** Which instant a local time means in the hour that the end of summer time repeats. */
    public enum Overlap {
        EARLIER,
        LATER
    }

    /** Whether the format has any layout other than ISO 8601. */
    public boolean hasOwnLayouts() {
        return !layouts.equals(ISO_IN_UTC.layouts());
    }
}
