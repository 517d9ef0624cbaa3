package io.logmill.delivery.upkeep;

import io.logmill.delivery.Sink;
import io.logmill.row.Micros;
import io.logmill.storage.Folder;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decides which times are too old for a sink, and guards against a system clock that jumps ahead. An empty file in the sink's
 * notes is named after the last day on which the sink ran. If the clock is far beyond that day, expiry goes by that day instead
 * until an operator confirms the clock.
 */
public final class Retention {
    private static final int MOST_DAYS_AHEAD = 90;
    private static final String DIRECTORY = "clock";
    private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    private final Duration kept;
    private final Clock clock;
    private final Sink sink;
    private final LastUse lastUse;
    private volatile @Nullable Verdict verdict;

    /** When the table was last in use, for a sink that has no note yet. */
    public interface LastUse {
        Optional<Instant> find() throws IOException;
    }

    /** What was found on one day. If the clock has jumped, {@code before} is the day from which it did. */
    private record Verdict(LocalDate today, @Nullable LocalDate before) {}

    public Retention(Duration kept, Clock clock, Sink sink, LastUse lastUse) {
        this.kept = kept;
        this.clock = clock;
        this.sink = sink;
        this.lastUse = lastUse;
    }

    /** Checks the clock before the sink changes its table, because that would make the table look as if it were in use. */
    public void prepare() throws IOException {
        cutoffMicros();
    }

    /** A partition that ends at this time or sooner has expired. It calls the store only once a day. */
    public long cutoffMicros() throws IOException {
        Instant now = clock.instant();
        Verdict known = verdict;
        if (known == null || !known.today().equals(dayOf(now))) {
            known = judge(dayOf(now), UpkeepRun.Options.SCHEDULED);
        }
        LocalDate before = known.before();
        return Micros.of(
                (before == null ? now : before.atStartOfDay(ZoneOffset.UTC).toInstant()).minus(kept));
    }

    /** Like {@link #cutoffMicros()}, for deleting. If the clock is in doubt, it is empty and the run has failed. */
    public OptionalLong cutoffFor(UpkeepRun run) throws IOException {
        Instant now = clock.instant();
        LocalDate before = judge(dayOf(now), run.options()).before();
        if (before != null) {
            run.fail("The clock says " + dayOf(now) + ", and the table was last in use on " + before
                    + ", so retention drops nothing. If the clock is right, run maintain once with trust-clock.");
            return OptionalLong.empty();
        }
        return OptionalLong.of(Micros.of(now.minus(kept)));
    }

    private Verdict judge(LocalDate today, UpkeepRun.Options options) throws IOException {
        Folder notes = sink.notes();
        List<LocalDate> noted = notes.list(DIRECTORY).stream()
                .map(Folder.Entry::name)
                .filter(DAY.asMatchPredicate())
                .map(LocalDate::parse)
                .toList();
        // Later days are from a clock that was ahead, or from before this one went back. They stay for the second case.
        Optional<LocalDate> last = (noted.isEmpty() ? lastUse.find().map(Retention::dayOf).stream() : noted.stream())
                .filter(day -> !day.isAfter(today))
                .max(Comparator.naturalOrder());
        LocalDate before = last.filter(
                        day -> !options.trustsClock() && ChronoUnit.DAYS.between(day, today) > MOST_DAYS_AHEAD)
                .orElse(null);
        Verdict found = new Verdict(today, before);
        if (!options.isDryRun()) {
            note(Objects.requireNonNullElse(before, today), noted, notes);
            verdict = found;
        }
        return found;
    }

    private static void note(LocalDate day, List<LocalDate> noted, Folder notes) throws IOException {
        if (!noted.contains(day)) {
            notes.createIfAbsent(DIRECTORY + "/" + day, new byte[0], DIRECTORY + "/" + UUID.randomUUID() + ".tmp");
            notes.sync(DIRECTORY);
            notes.deleteFiles(noted.stream()
                    .filter(day::isAfter)
                    .map(old -> DIRECTORY + "/" + old)
                    .toList());
        }
    }

    private static LocalDate dayOf(Instant time) {
        return LocalDate.ofInstant(time, ZoneOffset.UTC);
    }
}
