package org.nexq.internal.launcher;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.nexq.internal.launcher.bench.BenchCommand;
import org.nexq.internal.launcher.data.BackupCommand;
import org.nexq.internal.launcher.data.ImportCommand;
import org.nexq.internal.launcher.data.RestoreCommand;
import org.nexq.internal.launcher.inspect.call.CallCommand;
import org.nexq.internal.launcher.inspect.decode.DecodeCommand;
import org.nexq.internal.launcher.inspect.doctor.DoctorCommand;
import org.nexq.internal.launcher.inspect.trace.TraceCommand;
import org.nexq.internal.launcher.operate.AdminCommand;
import org.nexq.internal.launcher.operate.BanCommand;
import org.nexq.internal.launcher.operate.BansCommand;
import org.nexq.internal.launcher.operate.ConnectionsCommand;
import org.nexq.internal.launcher.operate.DrainCommand;
import org.nexq.internal.launcher.operate.HistoryCommand;
import org.nexq.internal.launcher.operate.KickCommand;
import org.nexq.internal.launcher.operate.LogLevelCommand;
import org.nexq.internal.launcher.operate.MaintenanceCommand;
import org.nexq.internal.launcher.operate.MethodsCommand;
import org.nexq.internal.launcher.operate.PlayerCommand;
import org.nexq.internal.launcher.operate.ReloadCommand;
import org.nexq.internal.launcher.operate.RestartCommand;
import org.nexq.internal.launcher.operate.ScaleCommand;
import org.nexq.internal.launcher.operate.StatusCommand;
import org.nexq.internal.launcher.operate.StopCommand;
import org.nexq.internal.launcher.operate.TitlesCommand;
import org.nexq.internal.launcher.operate.TopCommand;
import org.nexq.internal.launcher.operate.UnbanCommand;
import org.nexq.internal.launcher.options.ConfigOptions;
import org.nexq.internal.launcher.scaffold.CompletionCommand;
import org.nexq.internal.launcher.scaffold.InitCommand;
import org.nexq.internal.launcher.scaffold.NewPluginCommand;
import org.nexq.internal.launcher.serve.CheckCommand;
import org.nexq.internal.launcher.serve.DevCommand;
import org.nexq.internal.launcher.serve.FrontCommand;
import org.nexq.internal.launcher.serve.OptimizeCommand;
import org.nexq.internal.launcher.serve.RunCommand;
import org.nexq.internal.launcher.serve.WorkerCommand;
import org.nexq.internal.log.Printable;
import org.nexq.internal.log.Secrets;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.Release;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The root command, and the one place where a failure becomes a sentence and an exit code. */
@Command(
        name = "nexq",
        description = "Runs and operates a PRUDP/NEX game server.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = Nexq.Version.class,
        footer = "%nExit codes: 0 success, 1 failure at run time, 2 bad usage or config.")
public final class Nexq {
    /** In the order of the help text. */
    private static final List<Class<?>> COMMANDS = List.of(
            RunCommand.class,
            DevCommand.class,
            FrontCommand.class,
            WorkerCommand.class,
            InitCommand.class,
            NewPluginCommand.class,
            CheckCommand.class,
            TitlesCommand.class,
            MethodsCommand.class,
            StatusCommand.class,
            TopCommand.class,
            ConnectionsCommand.class,
            TraceCommand.class,
            DoctorCommand.class,
            DecodeCommand.class,
            CallCommand.class,
            BenchCommand.class,
            ScaleCommand.class,
            ReloadCommand.class,
            RestartCommand.class,
            KickCommand.class,
            BanCommand.class,
            UnbanCommand.class,
            BansCommand.class,
            MaintenanceCommand.class,
            PlayerCommand.class,
            HistoryCommand.class,
            AdminCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            ImportCommand.class,
            LogLevelCommand.class,
            DrainCommand.class,
            StopCommand.class,
            OptimizeCommand.class,
            CompletionCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Nexq() {}

    public static void main(String[] args) {
        System.exit(commandLine(args).execute(args));
    }

    static CommandLine commandLine(String... args) {
        var root = new CommandLine(new Nexq());
        commandsFor(args).forEach(root::addSubcommand);
        root.getSubcommands().values().forEach(command -> ConfigOptions.addFileOption(command.getCommandSpec()));
        // The options that admin does not know are its plugin's.
        Optional.ofNullable(root.getSubcommands().get("admin"))
                .ifPresent(admin -> admin.setUnmatchedOptionsArePositionalParams(true));
        return root.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setExecutionStrategy(Nexq::execute)
                .setParameterExceptionHandler(Nexq::badUsage)
                .setExecutionExceptionHandler(Nexq::failed);
    }

    /** Picocli reflects on each command that it is given, so it gets the others only when it may have to list them. */
    private static List<Class<?>> commandsFor(String[] args) {
        if (args.length > 0 && !args[0].equals("completion")) {
            for (Class<?> command : COMMANDS) {
                if (command.getAnnotation(Command.class).name().equals(args[0])) {
                    return List.of(command);
                }
            }
        }
        return COMMANDS;
    }

    /** The help for a plugin's command comes from the server. */
    private static int execute(ParseResult parsed) {
        ParseResult command = parsed.subcommand();
        if (command != null
                && command.isUsageHelpRequested()
                && command.commandSpec().userObject() instanceof AdminCommand admin
                && admin.takeHelp()) {
            try {
                return admin.call();
            } catch (IOException | InterruptedException | Failure e) {
                return failed(e, command.commandSpec().commandLine(), parsed);
            }
        }
        return new CommandLine.RunLast().execute(parsed);
    }

    private static int badUsage(ParameterException e, String[] args) {
        CommandLine command = e.getCommandLine();
        if (args.length == 0) {
            command.usage(command.getErr());
            return Failure.USAGE;
        }
        String problem = String.valueOf(e.getMessage());
        String advice = "See '" + command.getCommandSpec().qualifiedName() + " --help'.";
        if (e instanceof UnmatchedArgumentException unmatched) {
            if (command.getParent() == null && !unmatched.isUnknownOption()) {
                problem = "Unknown command: '" + unmatched.getUnmatched().get(0) + "'";
            }
            if (!unmatched.getSuggestions().isEmpty()) {
                advice = "Did you mean '" + unmatched.getSuggestions().get(0) + "'? " + advice;
            }
        }
        printError(command, problem + (problem.endsWith(".") ? " " : ". ") + advice);
        return Failure.USAGE;
    }

    private static int failed(Exception e, CommandLine command, ParseResult parsed) {
        Failure failure = e instanceof Failure known ? known : Failure.runtime("The command failed", e);
        printError(command, failure.sentence());
        if (System.getenv("NEXQ_DEBUG") != null) {
            e.printStackTrace(command.getErr());
        }
        return failure.exitCode();
    }

    /** The sentence may quote a file, a driver's message or a player's text. */
    private static void printError(CommandLine command, String sentence) {
        command.getErr().println("nexq: " + Printable.of(Secrets.mask(sentence)));
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"nexq " + Release.version() + " (Java " + Runtime.version() + ")"};
        }
    }
}
