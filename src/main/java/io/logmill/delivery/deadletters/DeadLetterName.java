package io.logmill.delivery.deadletters;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The name of a file of dead letters. The name summarises the content, so that counting and paging need not open the file.
 *
 * @param summary null in a file of the first release
 */
record DeadLetterName(
        String pipeline, String sink, String id, @Nullable Summary summary) {
    /** No name of a pipeline or sink holds a plus. */
    private static final Pattern TEXT =
            Pattern.compile("([^+]+)\\+([^+]+)\\+(.*?)(?:\\+(\\d{1,18})\\+(-?\\d{1,18})\\+(-?\\d{1,18}))?\\.jsonl");

    /** How many letters the file holds, and the range of their receive times. */
    record Summary(long letters, long oldestMicros, long newestMicros) {}

    static @Nullable DeadLetterName parse(String text) {
        Matcher name = TEXT.matcher(text);
        if (!name.matches()) {
            return null;
        }
        Summary summary = name.group(4) == null
                ? null
                : new Summary(
                        Long.parseLong(name.group(4)), Long.parseLong(name.group(5)), Long.parseLong(name.group(6)));
        return new DeadLetterName(name.group(1), name.group(2), name.group(3), summary);
    }

    /** The name of the file's index, which readers of a folder take for hidden. */
    String ofIndex() {
        return "." + id + ".index";
    }

    @Override
    public String toString() {
        String sums = summary == null
                ? ""
                : "+" + summary.letters() + "+" + summary.oldestMicros() + "+" + summary.newestMicros();
        return pipeline + "+" + sink + "+" + id + sums + ".jsonl";
    }
}
