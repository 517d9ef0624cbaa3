package io.logmill.suggest;

import io.logmill.config.parser.Presets;
import io.logmill.suggest.layout.Levels;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds a preset that reads a sample and fills its columns with values that suit their names. */
final class PresetChoice {
    private static final double LEAST_SHARE = 0.5;
    private static final int SCREENED_LINES = 200;
    private static final int SCREENED_CHARACTERS = 4_000;

    private static final String WEB_REQUEST = "\\[\\d\\d?/\\w+/\\d{4}:[^\\]]*\\] \"";

    /** Loading every preset would take most of the time, so one is tried only if some line has its sign. */
    private static final Map<String, String> SIGNS = Map.ofEntries(
            Map.entry("access-log", WEB_REQUEST),
            Map.entry("access-log-forwarded", WEB_REQUEST),
            Map.entry("nginx-error", "\\] \\d+#\\d+: "),
            Map.entry("apache-error", "^\\[[A-Z][a-z]{2} "),
            Map.entry("haproxy", "haproxy|hapee|:\\d+ \\[\\d\\d/"),
            Map.entry("aws-alb", "^\\w+ \\d\\S+ \\S+ \\S+:\\d+ "),
            Map.entry("aws-elb", "^\\d\\S+ \\S+ \\S+:\\d+ "),
            Map.entry("aws-s3", "^\\S+ \\S+ \\[\\d\\d/"),
            Map.entry("iis", "^#Fields:|^[\\d-]{10} [\\d:]{8} \\S+ [A-Z]+ "),
            Map.entry("aws-cloudfront", "^#Fields:|^[\\d-]{10}\\t"),
            Map.entry("aws-vpc-flow", "eni-|srcaddr"),
            Map.entry("envoy", "^\\[\\d{4}-\\S+\\] \""),
            Map.entry("cef", "CEF:"),
            Map.entry("cri", "^\\S+ std(?:out|err) "),
            Map.entry("docker-json", "\"stream\""),
            Map.entry("klog", "^[IWEF]\\d{4}"),
            Map.entry("postgresql", "[A-Z\\d]: {2}"),
            Map.entry("mysql-error", "\\[(?:System|Note|Warn|ERROR|Error)|InnoDB: |mysqld_safe"),
            Map.entry("spring-boot", "---"),
            Map.entry("log4j", "\\d[-/]\\d\\d[T ]\\d\\d:.*(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)"),
            Map.entry("syslog", "^(?:\\d+ )?<\\d|[A-Za-z]{3} [ \\d]?\\d |^\\d{4}-\\d\\d-\\d\\dT"));

    private PresetChoice() {}

    static boolean hasSignOf(String preset, List<String> lines) {
        Predicate<String> hasSign =
                Pattern.compile(SIGNS.getOrDefault(preset, "")).asPredicate();
        return lines.stream().anyMatch(line -> line.length() > SCREENED_CHARACTERS || hasSign.test(line));
    }

    static Optional<Sample.Trial> bestFor(Sample sample) throws IOException {
        Sample head = sample.head(SCREENED_LINES);
        long unindented = sample.lines().stream()
                .filter(line -> !Character.isWhitespace(line.charAt(0)))
                .count();
        Sample.Trial best = null;
        for (String preset : Presets.NAMES.stream()
                .filter(name -> hasSignOf(name, head.lines()))
                .toList()) {
            String yaml = "parser: {type: preset, name: " + preset + "}\n";
            Sample.Trial screened = head.tryOut(yaml);
            if (screened.matchedRecords() == 0 || !fillsItsColumns(preset, yaml, head)) {
                continue;
            }
            Sample.Trial trial = head.lines().size() == sample.lines().size() ? screened : sample.tryOut(yaml);
            // A multi-line preset takes in all that follows one line that fits it, so its records count too.
            if (trial.share() >= LEAST_SHARE
                    && trial.matchedRecords() >= 0.2 * unindented
                    && (best == null || isBetter(trial, best))) {
                best = trial;
            }
        }
        return Optional.ofNullable(best);
    }

    /** Whether the preset also fits logs of other programs, and may then tell less than their own layout would. */
    static boolean isGeneral(Sample.Trial preset) {
        return preset.yaml().matches("(?s).*name: (syslog|log4j)}.*");
    }

    private static boolean isBetter(Sample.Trial trial, Sample.Trial best) {
        return weight(trial) > weight(best)
                || (weight(trial) == weight(best) && !isGeneral(trial) && trial.values() > best.values());
    }

    /** Other logs often pass through syslog, whose preset then fits them too and tells less. */
    private static double weight(Sample.Trial preset) {
        return preset.matchedRecords() * (preset.yaml().contains("syslog") ? 0.8 : 1);
    }

    private static boolean fillsItsColumns(String preset, String yaml, Sample sample) throws IOException {
        return switch (preset) {
            // Any line that begins with a time fits its pattern.
            case "syslog" -> isSyslog(sample.rows(yaml + "columns: [priority, host, program]"));
            // Without the header at the end, it only repeats the client.
            case "access-log-forwarded" ->
                share(
                                sample.rows(yaml + "columns: [peer, forwarded_for]"),
                                row -> row.get(0).isPresent()
                                        || row.get(1).orElse("").contains(","))
                        > 0;
            default -> true;
        };
    }

    /** The file of one machine may have many lines whose tag is no plain name. */
    private static boolean isSyslog(List<List<Optional<String>>> rows) {
        boolean isOfOneHost = share(rows, row -> row.get(1).equals(rows.get(0).get(1))) >= 0.9;
        return share(rows, PresetChoice::hasSyslogHeader) >= (isOfOneHost ? 0.25 : 0.6);
    }

    private static boolean hasSyslogHeader(List<Optional<String>> row) {
        String host = row.get(1).orElse("");
        String program = row.get(2).orElse("");
        return row.get(0).isPresent()
                || (host.matches("(?!\\d+$)[\\w.:-]+")
                        && program.matches("[\\p{L}%/(].*")
                        && !Levels.isLevel(host)
                        && !Levels.isLevel(program));
    }

    private static double share(List<List<Optional<String>>> rows, Predicate<List<Optional<String>>> test) {
        return (double) rows.stream().filter(test).count() / Math.max(1, rows.size());
    }
}
