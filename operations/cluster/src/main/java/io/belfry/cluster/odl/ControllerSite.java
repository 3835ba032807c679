package io.belfry.cluster.odl;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.belfry.cluster.ClusterException;
import io.belfry.cluster.Folders;
import io.belfry.cluster.KarafNode;
import io.belfry.cluster.Port;
import io.belfry.cluster.Site;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes nodes the clustered controllers of one OpenDaylight, on loopback. Belfry gets its keys and no settings, so it takes
 * its members from the controllers.
 *
 * @param withBelfry whether {@code up} installs Belfry
 */
public record ControllerSite(Path checkout, String version, boolean withBelfry) implements Site {
    private static final String FEATURES = "org.apache.karaf.features.cfg";
    private static final String OPENDAYLIGHT = "odl-restconf, odl-netconf-clustered-topology";
    private static final String BELFRY =
            "belfry-akka, belfry-mdsal, belfry-http, belfry-monitor, belfry-push-http, belfry-push-kafka";

    /** The assembled controller. */
    public Path distribution() {
        return checkout.resolve("operations/opendaylight/target/assembly");
    }

    /** As OpenDaylight writes it. Belfry's port follows from Pekko's, and comes out as the node's first. */
    static String pekkoAddress(KarafNode node) {
        return "pekko://opendaylight-cluster-data@127.0.0.1:" + pekkoPort(node);
    }

    @Override
    public String tool() {
        return "bin/odl";
    }

    @Override
    public String heap() {
        return "1g";
    }

    @Override
    public String httpUser() {
        return Restconf.USER;
    }

    @Override
    public boolean bootsBelfry(KarafNode node) {
        try {
            return Files.readString(node.folder().resolve("etc").resolve(FEATURES))
                    .contains(BELFRY);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Optional<String> obstacle(KarafNode node) {
        var restconf = new Restconf(node);
        if (!restconf.takeOverLogin()) {
            return Optional.of(node.name() + "'s RESTCONF does not answer.");
        }
        return !bootsBelfry(node) || restconf.status("/belfry/ready") == 200
                ? Optional.empty()
                : Optional.of(node.name() + "'s Belfry is not ready.");
    }

    @Override
    public void furnish(Path home, List<KarafNode> nodes) throws IOException {
        if (withBelfry) {
            unpack(checkout.resolve("features/target/belfry-" + version + ".kar"), home);
            unpack(checkout.resolve("features/mdsal/target/belfry-mdsal-" + version + ".kar"), home);
        }
        for (KarafNode node : nodes) {
            if (Port.isTaken(pekkoPort(node))) {
                throw new ClusterException("Port " + pekkoPort(node) + ", which " + node.name()
                        + " needs, is taken. Stop what listens there, or move the cluster with BELFRY_BASE_PORT.");
            }
            Folders.copy(home.resolve("configuration"), node.folder().resolve("configuration"));
            chooseFeatures(home, node);
            keepToLoopback(home, node);
            cluster(node, nodes);
            leaveBelfryUnset(node);
            // AAA's users, so that it starts again with the password that the tool knows how to replace.
            Folders.delete(node.folder().resolve("data/idmlight.db.mv.db"));
        }
    }

    private void chooseFeatures(Path home, KarafNode node) throws IOException {
        String repositories = node.folder().resolve("agent/features.xml").toUri()
                + (withBelfry
                        ? ", mvn:io.belfry/belfry-features/%1$s/xml/features, mvn:io.belfry/belfry-mdsal-features/%1$s/xml/features"
                                .formatted(version)
                        : "");
        Files.writeString(
                node.folder().resolve("etc").resolve(FEATURES),
                Files.readString(home.resolve("etc").resolve(FEATURES))
                        .replace("\nfeaturesRepositories = ", "\nfeaturesRepositories = " + repositories + ", ")
                        .replace(
                                "\nfeaturesBoot = ",
                                "\nfeaturesBoot = cluster-agent, " + OPENDAYLIGHT + ", "
                                        + (withBelfry ? BELFRY + ", " : "")));
    }

    private static void keepToLoopback(Path home, KarafNode node) throws IOException {
        Path etc = node.folder().resolve("etc");
        Files.copy(home.resolve("etc/org.ops4j.pax.web.cfg"), etc.resolve("org.ops4j.pax.web.cfg"), REPLACE_EXISTING);
        node.set("org.ops4j.pax.web", "org.ops4j.pax.web.listening.addresses", "127.0.0.1");
        node.set("org.ops4j.pax.web", "org.osgi.service.http.port", node.port(Port.HTTP));
        Files.writeString(
                etc.resolve("jetty.xml"),
                Files.readString(home.resolve("etc/jetty.xml"))
                        .replace("<Property name=\"jetty.host\"/>", "127.0.0.1")
                        .replace("default=\"8181\"", "default=\"" + node.port(Port.HTTP) + "\""));
        node.set("org.apache.karaf.shell", "sshHost", "127.0.0.1");
        node.set("org.opendaylight.restconf.nb.rfc8040", "bind-address", "127.0.0.1");
        node.set("org.opendaylight.restconf.nb.rfc8040", "bind-port", node.port(Port.RESTCONF));
    }

    /** Several controllers on few cores pause for longer than Pekko allows by default, and it would shut them out. */
    private static void cluster(KarafNode node, List<KarafNode> all) throws IOException {
        Path initial = Files.createDirectories(node.folder().resolve("configuration/initial"));
        Files.writeString(initial.resolve("pekko.conf"), """
                odl-cluster-data.pekko {
                  remote.artery.canonical { hostname = "127.0.0.1", port = %d }
                  cluster.seed-nodes = [%s]
                  cluster.roles = ["%s"]
                  cluster.failure-detector.acceptable-heartbeat-pause = 12s
                }
                """.formatted(
                        pekkoPort(node), quoted(all.stream().map(ControllerSite::pekkoAddress)), node.name()));
        String replicas = quoted(all.stream().map(KarafNode::name));
        Files.writeString(
                initial.resolve("module-shards.conf"),
                Stream.of("default", "topology", "inventory")
                        .map(shard -> "  { name = %1$s, shards = [{ name = %1$s, replicas = [%2$s] }] }%n"
                                .formatted(shard, replicas))
                        .collect(Collectors.joining("", "module-shards = [\n", "]\n")));
    }

    /** Moves what {@code bin/cluster} would have set out of the way, and the keys to where Belfry looks for them. */
    private void leaveBelfryUnset(KarafNode node) throws IOException {
        Path etc = node.folder().resolve("etc");
        Files.delete(etc.resolve("io.belfry.cfg"));
        Folders.delete(etc.resolve("belfry-keys"));
        if (withBelfry) {
            Folders.copy(
                    node.folder().resolveSibling("belfry-keys/members/" + node.name()), etc.resolve("belfry-keys"));
        } else {
            Files.delete(etc.resolve("io.belfry.http.cfg"));
            Files.delete(etc.resolve("io.belfry.push.cfg"));
        }
    }

    private static int pekkoPort(KarafNode node) {
        return node.port(Port.MEMBER) / 10;
    }

    private static String quoted(Stream<String> texts) {
        return texts.collect(Collectors.joining("\", \"", "\"", "\""));
    }

    private static void unpack(Path kar, Path home) throws IOException {
        try (FileSystem archive = FileSystems.newFileSystem(kar);
                Stream<Path> files = Files.walk(archive.getPath("repository"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = home.resolve("system")
                        .resolve(file.subpath(1, file.getNameCount()).toString());
                Files.createDirectories(copy.resolveSibling("."));
                Files.copy(file, copy, REPLACE_EXISTING);
            }
        }
    }
}
