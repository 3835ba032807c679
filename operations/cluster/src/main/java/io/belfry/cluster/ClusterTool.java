package io.belfry.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.cluster.demo.Demo;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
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
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The command line of {@code bin/cluster}. It exits with 1 if something failed, and with 2 for wrong arguments. */
public final class ClusterTool {
    private static final int DEFAULT_BASE_PORT = 25_500;
    private static final String USAGE = """
            Usage: bin/cluster COMMAND

              demo [--provider P]               a tour on three nodes of its own, which checks what it shows
              up [--nodes N] [--provider P]     start node-1 to node-N (3 by default) as one cluster
                 [--no-keys]                    without keys, so that members neither authenticate nor encrypt
              exec N 'COMMAND'                  run one console command on node N
              exec N -                          run each line of standard input, up to the first failure
              console N                         open the console of node N
              env N                             print export lines that point AWS clients at node N
              status                            list the nodes
              page [N]                          print the address and the login of the status page
              pid N                             print the process id of node N
              stop N                            stop node N cleanly
              kill N                            send SIGKILL to node N
              start N...                        start nodes again
              down [--wipe]                     stop all nodes; --wipe also removes their files

            P                   akka (the default) or hazelcast
            BELFRY_CLUSTER_DIR  the cluster's folder (.cluster in the checkout)
            BELFRY_BASE_PORT    the first of its 100 loopback ports (25500)
            BELFRY_JAVA_OPTS    further JVM options for the nodes, such as -Xmx1g
            """;

    private final Path checkout;
    private final Map<String, String> environment;
    private final InputStream in;
    private final OutputStream rawOut;
    private final PrintStream out;
    private final PrintStream err;
    private final LocalCluster cluster;

    ClusterTool(Path checkout, Map<String, String> environment, InputStream in, OutputStream out, OutputStream err) {
        this.checkout = checkout;
        this.environment = environment;
        this.in = in;
        rawOut = out;
        this.out = new PrintStream(out, true, UTF_8);
        this.err = new PrintStream(err, true, UTF_8);
        cluster = new LocalCluster(
                setting("BELFRY_CLUSTER_DIR").map(Path::of).orElse(checkout.resolve(".cluster")), javaOptions());
    }

    /** Runs one command. The system property {@code belfry.checkout} names the project's folder. */
    public static void main(String[] arguments) {
        var tool = new ClusterTool(
                Path.of(System.getProperty("belfry.checkout", "")),
                System.getenv(),
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err));
        System.exit(tool.run(List.of(arguments)));
    }

    int run(List<String> words) {
        try {
            return dispatch(new Arguments(words));
        } catch (Arguments.Misuse e) {
            err.println(e.getMessage() + " See bin/cluster --help.");
            return 2;
        } catch (ClusterException | IOException e) {
            err.println(e.getMessage());
            return 1;
        }
    }

    private int dispatch(Arguments arguments) throws IOException {
        if (arguments.isEmpty()) {
            err.print(USAGE);
            return 2;
        }
        String command = arguments.take("a command");
        switch (command) {
            case "help", "--help", "-h" -> out.print(USAGE);
            case "demo" -> Demo.run(distribution(), basePort(), provider(arguments), javaOptions(), out);
            case "up" -> up(arguments);
            case "exec" -> exec(arguments);
            case "console" -> {
                return console(onlyNode(arguments));
            }
            case "status" -> status(arguments);
            case "page" -> page(arguments);
            case "pid" -> out.println(onlyNode(arguments).pid());
            case "stop" ->
                Stream.of(onlyNode(arguments)).filter(node -> !node.stop()).forEach(this::reportKilled);
            case "kill" -> onlyNode(arguments).kill();
            case "start" -> start(arguments);
            case "down" -> down(arguments);
            case "env" ->
                onlyNode(arguments)
                        .http()
                        .awsEnvironment()
                        .forEach((name, value) -> out.println("export " + name + "=" + value));
            default -> throw new Arguments.Misuse("\"" + command + "\" is not a command.");
        }
        return 0;
    }

    private void up(Arguments arguments) {
        int nodes = Arguments.number("--nodes", arguments.option("--nodes").orElse("3"), 1, LocalCluster.MAX_NODES);
        boolean withKeys = !arguments.flag("--no-keys");
        Provider provider = provider(arguments);
        cluster.up(distribution(), nodes, basePort(), provider, withKeys);
        out.print(StatusTable.of(cluster.nodes()));
        HttpAccess first = cluster.node(1).http();
        // Not the password itself, since this output often ends in a log.
        out.printf(
                "%nStatus page: %s%nLog in as %s. bin/cluster page prints the password.%n",
                first.statusPage(), first.user());
    }

    /** Takes the last option that a command line may have. */
    private static Provider provider(Arguments arguments) {
        Provider provider = arguments.option("--provider").map(Provider::of).orElse(Provider.AKKA);
        arguments.end();
        return provider;
    }

    /** Ctrl-C is meant for the console's command, but reaches this JVM too, which must not end before the client. */
    private static int console(Node node) throws IOException {
        var exit = node.interactiveClient().inheritIO().start().onExit();
        Runtime runtime = Runtime.getRuntime();
        runtime.addShutdownHook(new Thread(() -> runtime.halt(exit.join().exitValue())));
        return exit.join().exitValue();
    }

    private void exec(Arguments arguments) throws IOException {
        int number = arguments.node();
        String command = arguments.take("a console command in quotes, or -");
        if (!arguments.isEmpty()) {
            throw new Arguments.Misuse("exec takes the whole console command as one argument. Put it in quotes.");
        }
        try (Console console = cluster.node(number).login()) {
            if (command.equals("-")) {
                execLines(console);
            } else {
                console.run(command, rawOut, err);
            }
        }
    }

    private void execLines(Console console) throws IOException {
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

    private void status(Arguments arguments) {
        arguments.end();
        out.print(StatusTable.of(cluster.nodes()));
    }

    private void page(Arguments arguments) {
        HttpAccess http = (arguments.isEmpty() ? cluster.node(1) : onlyNode(arguments)).http();
        out.printf("Address:  %s%nUser:     %s%nPassword: %s%n", http.statusPage(), http.user(), http.password());
    }

    private void start(Arguments arguments) {
        Set<Integer> numbers = new TreeSet<>();
        do {
            numbers.add(arguments.node());
        } while (!arguments.isEmpty());
        cluster.start(numbers.stream().map(cluster::node).toList());
    }

    private void down(Arguments arguments) {
        boolean wipe = arguments.flag("--wipe");
        arguments.end();
        cluster.down().forEach(this::reportKilled);
        if (wipe) {
            cluster.wipe();
        }
    }

    private void reportKilled(Node node) {
        err.println(node.name() + " did not stop when asked, and was killed.");
    }

    private Node onlyNode(Arguments arguments) {
        int number = arguments.node();
        arguments.end();
        return cluster.node(number);
    }

    private Path distribution() {
        return checkout.resolve("karaf-distribution/target/assembly");
    }

    private int basePort() {
        return setting("BELFRY_BASE_PORT")
                .map(text -> Arguments.number("BELFRY_BASE_PORT", text, 1024, 65_436))
                .orElse(DEFAULT_BASE_PORT);
    }

    private List<String> javaOptions() {
        return setting("BELFRY_JAVA_OPTS").stream().toList();
    }

    private Optional<String> setting(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }
}
