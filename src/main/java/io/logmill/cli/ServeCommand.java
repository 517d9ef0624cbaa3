package io.logmill.cli;

import static java.util.Objects.requireNonNull;

import io.logmill.row.Excerpt;
import io.logmill.server.LogmillServer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringApplication;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "serve",
        description = "Runs the service.",
        footer = {
            "%nThe main settings, with their defaults:",
            "  --logmill.pipelines=./pipelines     The folder of NAME.yaml files.",
            "  --logmill.data-dir=./data           Spools and default tables.",
            "  --logmill.plugins=FOLDER            Jars with parsers, formats and functions.",
            "  --server.address=127.0.0.1          Any other address needs tokens.",
            "  --server.port=8080",
            "  --logmill.auth.ingest-tokens=A,B    Tokens that may post records.",
            "  --logmill.auth.admin-tokens=A,B     Tokens that may do everything.",
            "  --spring.kafka.bootstrap-servers=HOST:PORT",
            "  --logmill.limits.request-size=64MB",
            "  --logmill.limits.record-size=1MB",
            "  --logmill.limits.spool-size=10GB    For each pipeline.",
            "%nEach may also come from the environment, as in LOGMILL_DATA_DIR.",
            "docs/running.md lists them all."
        })
final class ServeCommand implements Runnable {
    @Parameters(paramLabel = "--PROPERTY=VALUE", description = "Settings, such as --logmill.pipelines=FOLDER.")
    List<String> settings = new ArrayList<>();

    @Spec
    @Nullable
    CommandSpec spec;

    /** Spring gives a meaning to two options without a value. */
    static boolean isSetting(String argument) {
        return argument.matches("(?s)--[^=]+=.*|--debug|--trace");
    }

    @Override
    public void run() {
        for (String setting : settings) {
            // Spring would silently ignore it.
            if (!isSetting(setting)) {
                throw new ParameterException(
                        requireNonNull(spec).commandLine(),
                        Excerpt.quote(setting) + " is not an option. Write a setting as --PROPERTY=VALUE.");
            }
        }
        SpringApplication.run(
                LogmillServer.class,
                settings.stream()
                        .map(setting -> setting.replaceFirst("^--plugins=", "--logmill.plugins="))
                        .toArray(String[]::new));
    }
}
