package io.belfry.cluster;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.belfry.cluster.agent.Agent;
import io.belfry.cluster.agent.AgentMessage;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A node's own files, which are its {@code KARAF_BASE}. The nodes share one copy of the distribution. */
final class NodeFolder {
    static final String AGENT = "agent/belfry-cluster-agent.jar";

    static final String BROKER = "io.belfry.cfg";
    private static final String BOOTED =
            "cluster-agent, belfry-http, belfry-monitor, belfry-push-http, belfry-push-amqp, belfry-push-kafka";
    private static final int HTTP_THREADS = 24;

    private NodeFolder() {}

    /** Makes the folder, or updates one from an earlier {@code up} to match the layout. */
    static void prepare(KarafNode node, Path home, ClusterLayout plan, String members, Provider provider)
            throws IOException {
        Path base = node.folder();
        Folders.createPrivate(base);
        Path etc = base.resolve("etc");
        Path built = Path.of("etc", "startup.properties");
        if (!Files.exists(base.resolve(built))
                || !modified(base.resolve(built)).equals(modified(home.resolve(built)))) {
            adoptBuild(base, home);
        }
        Files.createDirectories(base.resolve("deploy"));
        chooseBootFeatures(base, home, provider);

        Folders.writePrivate(
                etc.resolve("users.properties"),
                AgentMessage.USER + " = " + plan.password() + ",group,admin,manager,viewer,systembundles,ssh\n");
        set(etc.resolve(BROKER), "member.name", node.name());
        set(etc.resolve(BROKER), "members", members);
        set(etc.resolve("system.properties"), "karaf.name", node.name());
        set(etc.resolve("custom.properties"), "karaf.shutdown.port", node.port(Port.SHUTDOWN));
        // File Install would write each file back in place after reading it, and on a busy machine then read it empty.
        set(etc.resolve("custom.properties"), "felix.fileinstall.enableConfigSave", false);
        set(etc.resolve("org.apache.karaf.shell.cfg"), "sshPort", node.port(Port.SSH));
        prepareJmx(etc.resolve("org.apache.karaf.management.cfg"), node);
        openHttp(etc, plan, node);
        set(etc.resolve("io.belfry.push.cfg"), "allowed.endpoints", "127.0.0.1, localhost, [::1]");
        // Karaf would start from its cached copy of the old settings, and open the old ports first.
        Folders.delete(base.resolve("data/cache"));
    }

    /** For whoever installs the feature {@code management}, which would otherwise take the same ports on every node. */
    private static void prepareJmx(Path settings, KarafNode node) throws IOException {
        set(settings, "rmiRegistryHost", "127.0.0.1");
        set(settings, "rmiRegistryPort", node.port(Port.RMI_REGISTRY));
        set(settings, "rmiServerHost", "127.0.0.1");
        set(settings, "rmiServerPort", node.port(Port.RMI_SERVER));
    }

    /** Sets up HTTP. Karaf skips a feature's default settings if their file exists, so all that are needed must be set here. */
    private static void openHttp(Path etc, ClusterLayout plan, KarafNode node) throws IOException {
        Path web = etc.resolve("org.ops4j.pax.web.cfg");
        set(web, "org.ops4j.pax.web.listening.addresses", "127.0.0.1");
        set(web, "org.osgi.service.http.port", node.port(Port.HTTP));
        set(web, "javax.servlet.context.tempdir", "${karaf.data}/pax-web/tmp");
        set(web, "org.ops4j.pax.web.server.minThreads", HTTP_THREADS);
        set(web, "org.ops4j.pax.web.server.maxThreads", HTTP_THREADS);
        Path keys = etc.resolve("io.belfry.http.cfg");
        set(keys, "key." + ClusterLayout.KEY_ID + ".secret", plan.secret());
        set(keys, "key." + ClusterLayout.KEY_ID + ".rights", "consume, publish, administer");
    }

    /** Takes the settings of a new build, but keeps the broker's. */
    private static void adoptBuild(Path base, Path home) throws IOException {
        Path broker = base.resolve("etc").resolve(BROKER);
        String kept = Files.exists(broker) ? Files.readString(broker) : null;
        Folders.copy(home.resolve("etc"), base.resolve("etc"));
        if (kept != null) {
            Files.writeString(broker, kept);
        }
    }

    /** Sets the boot features. The agent is one, since from the deploy folder it would be tried before the console is installed. */
    private static void chooseBootFeatures(Path base, Path home, Provider provider) throws IOException {
        Path descriptor = Files.createDirectories(base.resolve("agent")).resolve("features.xml");
        Path bundle = Files.copy(agentBundle(), base.resolve(AGENT), REPLACE_EXISTING);
        Files.writeString(descriptor, """
                <features xmlns="http://karaf.apache.org/xmlns/features/v1.6.0" name="cluster-agent">
                  <feature name="cluster-agent" description="Runs the commands of bin/cluster exec">
                    <bundle start-level="80"><![CDATA[%s]]></bundle>
                  </feature>
                </features>
                """.formatted(bundle.toUri()));
        String features = "etc/org.apache.karaf.features.cfg";
        Files.writeString(
                base.resolve(features),
                Files.readString(home.resolve(features))
                        .replace(Provider.AKKA.feature(), provider.feature())
                        .replace("\nfeaturesRepositories = ", "\nfeaturesRepositories = " + descriptor.toUri() + ", ")
                        .replace("\nfeaturesBoot = ", "\nfeaturesBoot = " + BOOTED + ", "));
    }

    private static Instant modified(Path file) throws IOException {
        return Files.getLastModifiedTime(file).toInstant();
    }

    private static Path agentBundle() throws IOException {
        try {
            return Path.of(Agent.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }

    /** Sets one key of a properties file, which it makes if need be, and leaves its comments and Karaf's variables as they are. */
    static void set(Path file, String key, Object value) throws IOException {
        var entry =
                Pattern.compile("^[ \\t]*" + Pattern.quote(key) + "[ \\t]*[=:](?:.*\\\\\\R)*.*\\R?", Pattern.MULTILINE);
        String line = key + " = " + value + "\n";
        if (!Files.exists(file)) {
            Folders.writePrivate(file, line);
            return;
        }
        String text = Files.readString(file);
        Matcher old = entry.matcher(text);
        // In one step, since a running node may read it at any moment.
        Folders.writePrivate(file, old.find() ? old.replaceAll(Matcher.quoteReplacement(line)) : text + "\n" + line);
    }
}
