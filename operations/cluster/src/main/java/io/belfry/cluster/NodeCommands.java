package io.belfry.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands on running nodes, which {@code bin/cluster} and {@code bin/odl} share. */
@Command
public abstract class NodeCommands {
    private static final String NODE = "A node, such as 2 or node-2";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this")
    boolean help;

    protected final PrintStream out;
    protected final LocalCluster cluster;
    private final Map<String, String> environment;
    private final InputStream in;
    private final OutputStream rawOut;
    private final PrintStream err;

    /** Takes the cluster's folder, for when the environment names none. */
    protected NodeCommands(
            Path folder,
            Site site,
            Map<String, String> environment,
            InputStream in,
            OutputStream out,
            OutputStream err) {
        this.environment = environment;
        this.in = in;
        rawOut = out;
        this.out = new PrintStream(out, true, UTF_8);
        this.err = new PrintStream(err, true, UTF_8);
        cluster = new LocalCluster(setting("BELFRY_CLUSTER_DIR").map(Path::of).orElse(folder), javaOptions(), site);
    }

    /** Returns the exit status. */
    public final int run(List<String> words) {
        return CommandLines.run(this, words, out, err);
    }

    @Command(description = "Show this")
    void help() {
        CommandLine.usage(this, out);
    }

    @Command(
            description =
                    "Run one console command on node N or, for -, each line of standard input up to the first failure")
    void exec(
            @Parameters(index = "0", paramLabel = "N", description = NODE) String number,
            @Parameters(paramLabel = "'COMMAND'", arity = "1..*", index = "1..*", description = "In quotes, or -")
                    List<String> words)
            throws IOException {
        if (words.size() > 1) {
            throw new UsageException("exec takes the whole console command as one argument. Put it in quotes.");
        }
        try (NodeConsole console = node(number).login()) {
            if (words.get(0).equals("-")) {
                execLines(console);
            } else {
                console.run(words.get(0), rawOut, err);
            }
        }
    }

    /** Ctrl-C is meant for the console's command, but reaches this JVM too, which must not end before the client. */
    @Command(description = "Open the console of node N")
    int console(@Parameters(paramLabel = "N", description = NODE) String number) throws IOException {
        var exit = node(number).interactiveClient().inheritIO().start().onExit();
        Runtime runtime = Runtime.getRuntime();
        runtime.addShutdownHook(new Thread(() -> runtime.halt(exit.join().exitValue())));
        return exit.join().exitValue();
    }

    @Command(description = "Print export lines that point AWS clients at node N")
    void env(@Parameters(paramLabel = "N", description = NODE) String number) {
        node(number).http().awsEnvironment().forEach((name, value) -> out.println("export " + name + "=" + value));
    }

    @Command(description = "List the nodes")
    void status() {
        out.print(StatusTable.of(cluster.nodes()));
    }

    @Command(description = "Print the address and the login of the status page of node N, or of node 1")
    void page(@Parameters(paramLabel = "N", defaultValue = "1", description = NODE) String number) {
        HttpAccess http = node(number).http();
        out.printf("Address:  %s%nUser:     %s%nPassword: %s%n", http.statusPage(), http.user(), http.password());
    }

    @Command(description = "Print the process id of node N")
    void pid(@Parameters(paramLabel = "N", description = NODE) String number) {
        out.println(node(number).pid());
    }

    @Command(description = "Stop node N cleanly")
    void stop(@Parameters(paramLabel = "N", description = NODE) String number) {
        Stream.of(node(number)).filter(node -> !node.stop()).forEach(this::reportKilled);
    }

    @Command(description = "Send SIGKILL to node N")
    void kill(@Parameters(paramLabel = "N", description = NODE) String number) {
        node(number).kill();
    }

    @Command(description = "Start nodes N... again")
    void start(@Parameters(paramLabel = "N", arity = "1..*", description = NODE) List<String> numbers) {
        cluster.start(numbers.stream()
                .map(NodeCommands::numberOf)
                .distinct()
                .sorted()
                .map(cluster::node)
                .toList());
    }

    @Command(description = "Stop all nodes. With --wipe, also remove their files")
    void down(@Option(names = "--wipe", description = "Also remove their files") boolean wipe) {
        cluster.down().forEach(this::reportKilled);
        if (wipe) {
            cluster.wipe();
        }
    }

    private void execLines(NodeConsole console) throws IOException {
        var lines = new BufferedReader(new InputStreamReader(in, UTF_8.newDecoder()));
        long number = 0;
        try {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String command = ++number == 1 && line.startsWith("\uFEFF") ? line.substring(1) : line;
                if (!command.isBlank()) {
                    console.run(command, rawOut, err);
                }
            }
        } catch (CharacterCodingException e) {
            throw new ClusterException("Standard input is not UTF-8. Nothing after line " + number + " was run.", e);
        } catch (ClusterException e) {
            throw new ClusterException("Line " + number + ": " + e.getMessage(), e);
        }
    }

    private void reportKilled(KarafNode node) {
        err.println(node.name() + " did not stop when asked, and was killed.");
    }

    private KarafNode node(String number) {
        return cluster.node(numberOf(number));
    }

    private static int numberOf(String node) {
        return UsageException.unlessNumber("A node", node.replaceFirst("^node-", ""), 1, LocalCluster.MAX_NODES);
    }

    protected final List<String> javaOptions() {
        return setting("BELFRY_JAVA_OPTS").stream().toList();
    }

    protected final Optional<String> setting(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }
}
