package io.logmill.row;

import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** A time as its text gives it, not yet checked. One instance is filled again and again. */
final class WrittenTime {
    static final int NO_YEAR = Integer.MIN_VALUE;
    static final String NO_SUCH_DAY = "; there is no such day";

    int year;
    int month;
    int day;
    long microOfDay;

    /** The time's zone, or null if the text names none. */
    @Nullable
    ZoneId zone;

    /** Says what is wrong with a text that nearly fits, for the end of an error message. It is empty if the cause is not known. */
    String hint = "";

    void set(LocalDateTime local, @Nullable ZoneId named) {
        year = local.getYear();
        month = local.getMonthValue();
        day = local.getDayOfMonth();
        microOfDay = local.toLocalTime().toNanoOfDay() / 1_000;
        zone = named;
    }

    /** False if there is no such time of day. */
    boolean setClock(int hour, int minute, int second, int micro) {
        microOfDay = (hour * 3_600L + minute * 60L + second) * Micros.PER_SECOND + micro;
        return (hour | minute | second | micro) >= 0 && hour < 24 && minute < 60 && second < 60;
    }

    boolean isRealDate() {
        return year >= 1
                && year <= 9999
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of(month).length(Year.isLeap(year));
    }
}
