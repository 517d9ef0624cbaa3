package io.logmill.benchmark;

import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Types a line as most Java programs would: java.util.regex, substrings and the JDK's parsers. */
final class JdkParser {
    private static final String CSV_PATTERN = "([^,]*),".repeat(10) + "\"([^\"]*)\"";

    private final Matcher matcher;
    private final String[] types;
    private final DateTimeFormatter times;

    JdkParser(Workload workload) {
        this.matcher = Pattern.compile(workload == Workload.DELIMITED ? CSV_PATTERN : workload.pattern())
                .matcher("");
        this.types = workload.fields().stream().map(Workload.Field::type).toArray(String[]::new);
        this.times = workload.timeFormatter();
    }

    /** Times are given as microseconds. */
    Object[] parse(String line) {
        if (!matcher.reset(line).matches()) {
            throw new IllegalArgumentException(line);
        }
        Object[] row = new Object[types.length];
        for (int field = 0; field < row.length; field++) {
            String text = matcher.group(field + 1);
            row[field] = text == null
                    ? null
                    : switch (types[field]) {
                        case "int32" -> Integer.valueOf(text);
                        case "int64" -> text.equals("-") ? null : Long.valueOf(text);
                        case "timestamp" -> OffsetDateTime.parse(text, times).toEpochSecond() * 1_000_000;
                        default -> text;
                    };
        }
        return row;
    }
}
