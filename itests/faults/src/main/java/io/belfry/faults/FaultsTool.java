package io.belfry.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.cluster.ClusterException;
import io.belfry.cluster.CommandLines;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command line of {@code bin/faults}. It exits with 1 unless every promise held, and with 2 for wrong arguments. */
@Command(
        name = "bin/faults",
        sortOptions = false,
        description =
                "Runs three Karaf nodes under faults, and checks what their clients saw. See docs/contributing/faults.md.",
        footer = "%nBELFRY_BASE_PORT  the first of the ports, 30 for each run at a time (free ones by default)")
public final class FaultsTool implements Callable<Integer> {
    private final Path checkout;
    private final PrintStream out;

    @Mixin
    FaultsOptions options = new FaultsOptions();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this")
    boolean help;

    private FaultsTool(Path checkout, PrintStream out) {
        this.checkout = checkout;
        this.out = out;
    }

    /** The system property {@code belfry.checkout} names the project's folder. */
    public static void main(String[] arguments) {
        Path checkout = Path.of(System.getProperty("belfry.checkout", ""));
        System.exit(run(
                checkout,
                List.of(arguments),
                new PrintStream(System.out, true, UTF_8),
                new PrintStream(System.err, true, UTF_8)));
    }

    static int run(Path checkout, List<String> words, PrintStream out, PrintStream err) {
        return CommandLines.run(new FaultsTool(checkout, out), words, out, err);
    }

    @Override
    public Integer call() throws InterruptedException {
        try {
            return new Campaign(checkout.toAbsolutePath(), options.checked(), out).run() ? 0 : 1;
        } catch (IOException e) {
            throw new ClusterException("A run's folder cannot be used: " + e, e);
        }
    }
}
