package io.belfry.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.ToIntFunction;
import picocli.CommandLine;

/** Runs a tool's command line. */
public final class CommandLines {
    private CommandLines() {}

    /** Returns the command's own exit status, 1 if it failed, and 2 for wrong arguments. */
    public static int run(Object command, List<String> words, PrintStream out, PrintStream err) {
        CommandLine line = new CommandLine(command).setExpandAtFiles(false).setUsageHelpWidth(120);
        line.setOut(new PrintWriter(out, true, UTF_8)).setErr(new PrintWriter(err, true, UTF_8));
        ToIntFunction<Exception> misused = cause -> {
            err.println(String.valueOf(cause.getMessage())
                    .replaceFirst("\\.?$", ". See " + line.getCommandName() + " --help."));
            return 2;
        };
        return line.setParameterExceptionHandler((cause, given) -> misused.applyAsInt(cause))
                .setExecutionExceptionHandler((cause, failed, parsed) -> {
                    if (cause instanceof UsageException) {
                        return misused.applyAsInt(cause);
                    }
                    if (!(cause instanceof ClusterException || cause instanceof IOException)) {
                        throw cause;
                    }
                    err.println(cause.getMessage());
                    return 1;
                })
                .execute(words.toArray(String[]::new));
    }
}
