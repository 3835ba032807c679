package io.belfry.itests;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.belfry.cluster.KarafNode;
import io.belfry.cluster.LocalCluster;
import io.belfry.cluster.Provider;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Three nodes of Apache's own Karaf, cut off from the network and the user's Maven repository. They boot with MD-SAL,
 * OpenFlow's models, the application and Belfry, but without the bridge.
 */
final class StockControllers {
    private static final Path HOME = Path.of(System.getProperty("stock.karaf"));
    static final Path CHECKOUT = Path.of(System.getProperty("belfry.checkout")).normalize();
    private static final String VERSION = System.getProperty("belfry.version");

    static final Path APPLICATION = HOME.resolveSibling("belfry-itests-mdsal.jar");
    static final Path LATE_MODEL = HOME.resolveSibling("models/rfc6470.jar");
    static final Path MANUAL = CHECKOUT.resolve("docs/guide/mdsal.md");
    static final Path BRIDGE_KAR = CHECKOUT.resolve("features/mdsal/target/belfry-mdsal-" + VERSION + ".kar");

    private final LocalCluster cluster = LocalCluster.endingWithThisProcess(
            HOME.resolveSibling("three controllers"), List.of(LocalCluster.SHORT_LIVED));

    void start() throws IOException {
        unpack(CHECKOUT.resolve("features/target/belfry-" + VERSION + ".kar"));
        String repositories = String.join(
                ", ",
                repository("io.belfry/belfry-features", VERSION),
                repository("org.opendaylight.mdsal/odl-mdsal-binding-dom-adapter", System.getProperty("mdsal.version")),
                repository("org.opendaylight.yangtools/odl-yangtools-codec", System.getProperty("yangtools.version")),
                describeApplication().toUri().toString());
        String features = "org.apache.karaf.features.cfg";
        edit(features, "featuresRepositories = ", "featuresRepositories = " + repositories + ", ");
        edit(features, "featuresBoot = ", "featuresBoot = belfry-akka, odl-mdsal-dom-broker, application, ");
        edit("org.apache.karaf.shell.cfg", "sshHost = .*", "sshHost = 127.0.0.1");
        edit("org.ops4j.pax.url.mvn.cfg", "org.ops4j.pax.url.mvn.repositories=(.*\\\\\\R)*.*", """
                org.ops4j.pax.url.mvn.repositories = ${karaf.home.uri}system@id=system@snapshots
                org.ops4j.pax.url.mvn.localRepository = ${karaf.data}/repository""");
        cluster.wipe();
        // Apart from the ports of itests/cluster, whose nodes start at the same time.
        int basePort = IntStream.of(25_600, 25_700, 25_800, 25_900)
                .filter(base -> LocalCluster.isFree(base, 3))
                .findFirst()
                .orElseThrow();
        cluster.up(HOME, 3, basePort, Provider.AKKA);
    }

    void kill() {
        if (cluster.exists()) {
            onEach(all(), KarafNode::kill);
        }
    }

    KarafNode node(int number) {
        return cluster.node(number);
    }

    List<KarafNode> all() {
        return cluster.nodes();
    }

    /** Does something slow on several nodes at once. */
    static void onEach(List<KarafNode> nodes, Consumer<KarafNode> action) {
        nodes.stream()
                .map(node -> CompletableFuture.runAsync(() -> action.accept(node), Thread::startVirtualThread))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private static String repository(String artifact, String version) {
        return "mvn:" + artifact + "/" + version + "/xml/features";
    }

    private static Path describeApplication() throws IOException {
        try (Stream<Path> models = Files.list(LATE_MODEL.getParent())) {
            String bundles = Stream.concat(models.filter(model -> !model.equals(LATE_MODEL)), Stream.of(APPLICATION))
                    .map(bundle -> "<bundle><![CDATA[" + bundle.toUri() + "]]></bundle>")
                    .collect(Collectors.joining());
            return Files.writeString(HOME.resolveSibling("application.xml"), """
                    <features xmlns="http://karaf.apache.org/xmlns/features/v1.6.0" name="application">
                      <feature name="application"><feature>odl-mdsal-binding-dom-adapter</feature>%s</feature>
                    </features>""".formatted(bundles));
        }
    }

    private static void unpack(Path kar) throws IOException {
        try (FileSystem archive = FileSystems.newFileSystem(kar);
                Stream<Path> files = Files.walk(archive.getPath("repository"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = HOME.resolve("system")
                        .resolve(file.subpath(1, file.getNameCount()).toString());
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy, REPLACE_EXISTING);
            }
        }
    }

    private static void edit(String name, String lineStart, String replacement) throws IOException {
        Path file = HOME.resolve("etc").resolve(name);
        String before = Files.readString(file);
        String after = before.replaceFirst("(?m)^" + lineStart, Matcher.quoteReplacement(replacement));
        if (after.equals(before)) {
            throw new IllegalStateException(file + " has no line like " + lineStart);
        }
        Files.writeString(file, after);
    }
}
