package io.logmill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.logmill.config.yaml.ConfigException;
import io.logmill.delivery.Failures;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Chooses the command. Only {@code serve} starts Spring. */
@Command(
        name = "logmill",
        description = "Turns raw log lines into typed rows. With no command, it runs the service.",
        synopsisSubcommandLabel = "[COMMAND]")
public final class Main {
    /** From the jar's manifest. */
    private static final String VERSION =
            "Logmill " + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows the version.")
    boolean version;

    private Main() {}

    public static void main(String[] args) {
        List<String> arguments = withCommand(List.of(args));
        boolean serving = arguments.get(0).equals("serve");
        if (!serving) {
            // Standard output carries rows, so the libraries must not log to it.
            System.setProperty("logback.configurationFile", "logback-commands.xml");
        }
        int status = run(arguments, System.in, new StandardOutput(), new FileOutputStream(FileDescriptor.err));
        if (!serving || status != ExitCode.OK) {
            System.exit(status);
        }
    }

    /** Settings without a command are the service's, and the words "help" and "version" stand for their options. */
    private static List<String> withCommand(List<String> arguments) {
        String first = arguments.isEmpty() ? "--" : arguments.get(0);
        return switch (first) {
            case "--help", "--version" -> arguments;
            case "help", "version" ->
                Stream.concat(arguments.stream().skip(1), Stream.of("--" + first))
                        .toList();
            default ->
                first.startsWith("--")
                        ? Stream.concat(Stream.of("serve"), arguments.stream()).toList()
                        : arguments;
        };
    }

    /** Runs a command and returns its exit status. After {@code serve} the service goes on running. */
    public static int run(List<String> arguments, InputStream in, OutputStream out, OutputStream err) {
        PrintWriter errors = new PrintWriter(err, true, UTF_8);
        List<String> words = withCommand(arguments);
        CommandLine commands = new CommandLine(new Main())
                .addSubcommand(new CommandLine(new ServeCommand()).setUnmatchedOptionsArePositionalParams(true));
        // Preparing the other commands would delay the start of the service by a quarter of a second.
        if (!words.get(0).equals("serve")) {
            addOtherCommands(commands, in, out, err);
        }
        commands.setExpandAtFiles(false)
                .setOut(new PrintWriter(out, true, UTF_8))
                .setErr(errors)
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, errors));
        setVersion(commands);
        return commands.execute(words.toArray(String[]::new));
    }

    private static void addOtherCommands(CommandLine commands, InputStream in, OutputStream out, OutputStream err) {
        CommandLine imports = new CommandLine(new ImportCommand(in, out, err));
        requireNonNull(imports.getSubcommands().get("sqoop")).setUnmatchedOptionsArePositionalParams(true);
        commands.addSubcommand(new ParseCommand(in, out, err))
                .addSubcommand(new LoadCommand(out, err))
                .addSubcommand(new MaintainCommand(out, err))
                .addSubcommand(new CatCommand(out, err))
                .addSubcommand(new TestCommand(out, err))
                .addSubcommand(new CheckCommand(out, err))
                .addSubcommand(new SchemaCommand(out))
                .addSubcommand(new SuggestCommand(in, out))
                .addSubcommand(new DdlCommand(out, err))
                .addSubcommand(imports);
    }

    private static void setVersion(CommandLine command) {
        command.getCommandSpec().version(VERSION);
        command.getSubcommands().values().forEach(Main::setVersion);
    }

    private static int report(Exception failure, PrintWriter errors) {
        Throwable last = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ConfigException) {
                errors.println(cause.getMessage());
                return ExitCode.USAGE;
            } else if (cause instanceof StandardOutput.ClosedException) {
                // As in "logmill cat table | head": the reader has all that it wanted.
                return ExitCode.OK;
            }
            last = last instanceof IOException ? last : cause;
        }
        errors.println(Failures.describe(last));
        return ExitCode.SOFTWARE;
    }
}
