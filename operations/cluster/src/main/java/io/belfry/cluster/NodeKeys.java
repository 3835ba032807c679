package io.belfry.cluster;

import io.belfry.impl.keys.CertificateIssuer;
import io.belfry.impl.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Properties;

/** The keys that {@code up} makes. The nodes read theirs in place, so a step of a rotation reaches all at once. */
final class NodeKeys {
    static final String FOLDER = "belfry-keys";

    private static final int DAYS = 824;

    private NodeKeys() {}

    /** Gives the nodes new keys, or none. Where a node's settings name keys of the user's, it changes nothing. */
    static void renew(Path cluster, List<KarafNode> nodes, Site site, boolean wanted) throws IOException {
        for (KarafNode node : nodes) {
            if (!List.of("", ownKeysOf(node))
                    .contains(settingsOf(node).getProperty("keys", "").strip())) {
                return;
            }
        }
        Path folder = cluster.resolve(FOLDER);
        Folders.delete(folder);
        if (wanted) {
            String name = settingsOf(nodes.get(0))
                    .getProperty("cluster.name", Settings.DEFAULTS.clusterName())
                    .strip();
            List<String> members = nodes.stream()
                    .map(node -> node.name() + "=" + site.addressOf(node.number()))
                    .toList();
            try {
                new CertificateIssuer(folder, Instant.now(), List.of()).create(name, members, DAYS);
            } catch (IOException | IllegalArgumentException e) {
                throw new ClusterException(
                        "The keys could not be made. " + e.getMessage() + " --no-keys runs without.", e);
            }
        }
        for (KarafNode node : nodes) {
            if (wanted || settingsOf(node).containsKey("keys")) {
                NodeFolder.set(fileOf(node), "keys", wanted ? ownKeysOf(node) : "");
            }
        }
    }

    private static String ownKeysOf(KarafNode node) {
        return "../" + FOLDER + "/members/" + node.name();
    }

    private static Path fileOf(KarafNode node) {
        return node.folder().resolve("etc").resolve(NodeFolder.BROKER);
    }

    private static Properties settingsOf(KarafNode node) throws IOException {
        Properties settings = new Properties();
        try (InputStream in = Files.newInputStream(fileOf(node))) {
            settings.load(in);
        }
        return settings;
    }
}
