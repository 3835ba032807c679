package io.belfry.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.belfry.cluster.agent.Agent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One Karaf process of a {@link LocalCluster}, running or not. It keeps no state but its files. */
public final class KarafNode {
    private static final Duration LOGIN = Duration.ofSeconds(15);
    private static final Duration CLEAN_STOP = Duration.ofSeconds(30);
    private static final Duration SILENCE = Duration.ofMinutes(10);

    /** A session of its own, or failing that a process group, keeps the terminal's signals from the node. */
    private static final String DETACH = """
            if command -v setsid >/dev/null; then apart=setsid; else apart=nohup; set -m; fi
            $apart sh "$1/bin/karaf" daemon "$2" </dev/null >>"$KARAF_BASE/console.log" 2>&1 &
            echo $! >"$KARAF_BASE/node.pid"
            """;

    private final int number;
    private final ClusterLayout plan;
    private final Path home;
    private final Path base;
    private final Site site;

    KarafNode(int number, ClusterLayout plan, Path home, Site site) {
        this.site = site;
        this.number = number;
        this.plan = plan;
        this.home = home;
        base = home.resolveSibling(name(number));
    }

    static String name(int number) {
        return "node-" + number;
    }

    /** Its member name. */
    public String name() {
        return name(number);
    }

    /** Its number, from 1. */
    public int number() {
        return number;
    }

    /** Its {@code KARAF_BASE}. */
    public Path folder() {
        return base;
    }

    /** Its place in the broker's setting {@code members}, as {@code host:port}. */
    public String address() {
        return site.addressOf(number) + ":" + port(Port.MEMBER);
    }

    /** Sets one key in the file of a Config Admin PID. */
    public void set(String pid, String key, Object value) throws IOException {
        NodeFolder.set(base.resolve("etc").resolve(pid + ".cfg"), key, value);
    }

    /** Karaf's log. */
    public Path log() {
        return base.resolve("data/log/karaf.log");
    }

    /** How clients reach it over HTTP. */
    public HttpAccess http() {
        if (!wasMadeWithHttp()) {
            throw new ClusterException(
                    "This cluster was made without HTTP. Run bin/cluster down, then bin/cluster up. Its data stays.");
        }
        return new HttpAccess(
                URI.create("http://127.0.0.1:" + port(Port.HTTP)),
                "us-east-1",
                ClusterLayout.KEY_ID,
                plan.secret(),
                site.httpUser(),
                plan.password());
    }

    boolean wasMadeWithHttp() {
        return !plan.secret().isEmpty();
    }

    /** Its JVM, if it runs. A process that has reused the recorded id is ignored, since its command line lacks this node's mark. */
    public Optional<ProcessHandle> process() {
        return recorded().filter(process -> commandLine(process).contains(mark()));
    }

    /** Whether its JVM is there. */
    public boolean isRunning() {
        return process().isPresent();
    }

    /** Its JVM's id. */
    public long pid() {
        return process().orElseThrow(this::down).pid();
    }

    /** Logs in, for commands that may take any time. */
    public NodeConsole login() {
        return login(LOGIN, Duration.ZERO);
    }

    /**
     * Runs one console command and returns its standard output.
     *
     * @throws ClusterException if it fails
     */
    public String exec(String command) {
        return exec(command, LOGIN, SILENCE);
    }

    /** Runs a command that prints JSON. */
    public JsonNode json(String command) {
        return parse(exec(command));
    }

    /** Its rows of {@code belfry:members}, or an exception if it does not give them in time. */
    JsonNode members(Duration limit) {
        return json("belfry:members --json", limit);
    }

    JsonNode json(String command, Duration limit) {
        return parse(exec(command, limit, limit));
    }

    /** False only if it says that a feature is not installed. */
    boolean mayHave(String feature, Duration limit) {
        try {
            return exec("feature:list --installed", limit, limit).contains(feature);
        } catch (ClusterException e) {
            return true;
        }
    }

    /** Asks it to stop, and kills it if it has not within 30 seconds. Returns whether it stopped by itself. */
    public boolean stop() {
        askToStop();
        return awaitStop();
    }

    /** Sends SIGKILL, and waits until the process and its ports are gone. */
    public void kill() {
        process().ifPresent(process -> {
            process.destroyForcibly();
            if (!Polling.holdsWithin(CLEAN_STOP, () -> !isRunning())) {
                throw new ClusterException(name() + " (process " + process.pid() + ") has survived SIGKILL.");
            }
            awaitRelease(process);
        });
    }

    /** Sends a signal by its name, such as {@code STOP}, if it runs. */
    public void signal(String name) {
        process().ifPresent(process -> run(new ProcessBuilder("bash", "-c", "kill -" + name + " " + process.pid())));
    }

    void askToStop() {
        process().ifPresent(ProcessHandle::destroy);
        // A suspended process sees the request only once it is continued.
        signal("CONT");
    }

    boolean awaitStop() {
        Optional<ProcessHandle> process = process();
        boolean stopped = Polling.holdsWithin(CLEAN_STOP, () -> !isRunning());
        kill();
        process.ifPresent(this::awaitRelease);
        return stopped;
    }

    /** A dying process loses its command line before its ports, and stays listed until its parent notices. */
    private void awaitRelease(ProcessHandle process) {
        Polling.holdsWithin(Duration.ofSeconds(3), () -> !process.isAlive());
    }

    /** One of its ten ports. */
    public int port(Port port) {
        return port.of(plan.basePort(), number);
    }

    /** Starts the JVM, without waiting for Karaf. */
    void launch(List<String> javaOptions) {
        List<String> command = new ArrayList<>(site.launcher(number));
        command.addAll(List.of("bash", "-c", DETACH, "bash", home.toString(), mark()));
        var launcher = withKarafEnvironment(new ProcessBuilder(command));
        // First, since the system reports only the start of a long command line.
        String markOption = "-Dbelfry.node=" + mark();
        launcher.environment()
                .put(
                        "JAVA_OPTS",
                        String.join(
                                " ",
                                markOption,
                                "-D" + Agent.HOST + "=" + site.addressOf(number),
                                "-D" + Agent.PORT + "=" + port(Port.AGENT),
                                "-Xmx" + site.heap(),
                                "-XX:+ExitOnOutOfMemoryError -Dfile.encoding=UTF-8 -Djava.security.manager=allow",
                                String.join(" ", javaOptions)));
        run(launcher);
        // A script before the JVM can have the same arguments, and shows none at the moment that it hands over.
        Polling.holdsWithin(
                LOGIN,
                () -> recorded()
                        .map(process -> process.info().command().orElse("").endsWith("/java")
                                && commandLine(process).contains(markOption))
                        .orElse(true));
    }

    /** Karaf's own SSH client, which finds the port and the login in the node's files. */
    ProcessBuilder interactiveClient() {
        var unused = pid();
        return withKarafEnvironment(
                new ProcessBuilder("sh", home.resolve("bin/client").toString()));
    }

    private ProcessBuilder withKarafEnvironment(ProcessBuilder builder) {
        Map<String, String> environment = builder.environment();
        environment
                .keySet()
                .removeIf(
                        name -> name.matches(
                                "KARAF_.*|ORG_APACHE_KARAF_.*|ORG_OPS4J_PAX_WEB_.*|IO_BELFRY_.*|(EXTRA_)?JAVA_OPTS|JAVA|CLASSPATH"));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("KARAF_BASE", base.toString());
        // The nodes share one Karaf home, so with this check each would take another node for itself, already running.
        environment.put("CHECK_ROOT_INSTANCE_RUNNING", "false");
        return builder;
    }

    private NodeConsole login(Duration limit, Duration silence) {
        if (!isRunning()) {
            throw down();
        }
        return NodeConsole.open(
                name(),
                new InetSocketAddress(site.addressOf(number), port(Port.AGENT)),
                plan.password(),
                limit,
                silence);
    }

    private String exec(String command, Duration login, Duration silence) {
        var out = new ByteArrayOutputStream();
        try (NodeConsole console = login(login, silence)) {
            console.run(command, out, OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString(UTF_8);
    }

    private JsonNode parse(String text) {
        try {
            return new ObjectMapper().readTree(text);
        } catch (JsonProcessingException e) {
            throw new ClusterException(name() + " was to print JSON, but printed: " + text, e);
        }
    }

    private ClusterException down() {
        return new ClusterException(name() + " is not running. Start it with: " + site.tool() + " start " + number);
    }

    private String mark() {
        return "belfry-" + plan.id() + "-" + name() + ".";
    }

    private Optional<ProcessHandle> recorded() {
        try {
            return ProcessHandle.of(
                    Long.parseLong(Files.readString(base.resolve("node.pid")).strip()));
        } catch (IOException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    private static String commandLine(ProcessHandle process) {
        return process.info().commandLine().orElse("");
    }

    private static void run(ProcessBuilder builder) {
        try {
            builder.redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start()
                    .waitFor();
        } catch (IOException e) {
            throw new ClusterException("bash cannot be run: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ClusterException("Interrupted.", e);
        }
    }
}
