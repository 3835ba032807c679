package io.belfry.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.cluster.Arguments;
import io.belfry.cluster.ClusterException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;

/** The command line of {@code bin/faults}. It exits with 1 unless every promise held, and with 2 for wrong arguments. */
public final class FaultsTool {
    private static final String USAGE = """
        Usage: bin/faults [OPTION]...

        Runs three Karaf nodes under faults, and checks what their clients saw. See docs/faults.md.

          --seed S          the schedule (a random one by default)
          --seeds A-B       a run for each of these seeds, and their summed figures
          --minutes M       for how long new faults begin (5 by default, and 30 for a soak)
          --provider P      akka or hazelcast (by default akka for odd seeds, hazelcast for even ones)
          --parallel N      how many runs at a time (1 by default)
          --faults F,...    only these faults
          --soak            churn and reinstalls, under which the nodes' resources must stay flat
          --planted B,...   run with each of these bugs, or with all, and expect each run to fail
          --out FOLDER      where each run makes its folder (target/faults in the checkout)

        BELFRY_BASE_PORT    the first of the ports, 30 for each run at a time (free ones by default)
        """;

    private FaultsTool() {}

    /** The system property {@code belfry.checkout} names the project's folder. */
    public static void main(String[] arguments) throws InterruptedException {
        Path checkout = Path.of(System.getProperty("belfry.checkout", ""));
        System.exit(run(
                checkout,
                List.of(arguments),
                new PrintStream(System.out, true, UTF_8),
                new PrintStream(System.err, true, UTF_8)));
    }

    static int run(Path checkout, List<String> words, PrintStream out, PrintStream err) throws InterruptedException {
        if (words.contains("--help") || words.contains("-h")) {
            out.print(USAGE);
            return 0;
        }
        try {
            return new Campaign(checkout.toAbsolutePath(), Options.parse(words), out).run() ? 0 : 1;
        } catch (Arguments.Misuse e) {
            err.println(e.getMessage() + " See bin/faults --help.");
            return 2;
        } catch (ClusterException e) {
            err.println(e.getMessage());
            return 1;
        } catch (IOException e) {
            err.println("A run's folder cannot be used: " + e);
            return 1;
        }
    }
}
