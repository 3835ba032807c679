package io.belfry.faults.rig;

import io.belfry.cluster.KarafNode;
import io.belfry.cluster.Namespaces;
import io.belfry.cluster.Site;
import io.belfry.impl.keys.CertificateIssuer;
import io.belfry.testkit.internal.check.RunConditions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** How a trial's nodes differ from those of {@code bin/cluster}. */
record NodeCustomizer(Setup setup, NetworkRules networkRules, Clocks clocks) implements Site {
    /** A trial starts nodes dozens of times, and uses none of these. */
    private static final String IDLE_FEATURES =
            "(belfry-(push-amqp|push-kafka|http|monitor)|(ssh|management|diagnostic|deployer|kar|package|service)/[0-9.]+), ";

    private static final int KEY_DAYS = 180;

    @Override
    public String addressOf(int node) {
        return setup.has(Prerequisite.NETWORK) ? Namespaces.addressOf(node) : Site.LOOPBACK.addressOf(node);
    }

    String conductorAddress() {
        return setup.has(Prerequisite.NETWORK) ? Namespaces.HUB : Site.LOOPBACK.addressOf(0);
    }

    @Override
    public List<String> launcher(int node) {
        List<String> command = new ArrayList<>();
        if (setup.has(Prerequisite.NETWORK)) {
            command.addAll(networkRules.launcher(node));
        }
        if (setup.has(Prerequisite.CLOCKS)) {
            command.addAll(clocks.launcher(node));
        }
        return command;
    }

    @Override
    public void furnish(Path distribution, List<KarafNode> nodes) throws IOException {
        if (setup.plant() != null) {
            setup.plant().into(distribution, setup);
        }
        for (KarafNode node : nodes) {
            configureBelfry(node);
            configureClient(node);
            if (!setup.soak()) {
                Path features = node.folder().resolve("etc/org.apache.karaf.features.cfg");
                Files.writeString(features, Files.readString(features).replaceAll(IDLE_FEATURES, ""));
            }
            if (setup.has(Prerequisite.DISKS)) {
                new LoopDisk(node).format();
            }
            if (setup.has(Prerequisite.CLOCKS)) {
                clocks.install(node.number());
            }
        }
    }

    /** Gives a stopped node a member's name and keys, which are valid however its clock jumps. */
    void admit(KarafNode node, String member) throws IOException {
        Path folder = setup.cluster().resolve("keys");
        var issuer = new CertificateIssuer(folder, Instant.now().minus(Duration.ofDays(KEY_DAYS / 2)), List.of());
        List<String> applicant = List.of(member + "=" + addressOf(node.number()));
        List<Path> made = Files.exists(folder) ? issuer.add(applicant) : issuer.create("belfry", applicant, KEY_DAYS);
        node.set("io.belfry", "member.name", member);
        node.set("io.belfry", "keys", node.folder().relativize(made.get(0)));
        // Keys do not protect Hazelcast's own port, and nothing but the nodes is in these namespaces.
        node.set("io.belfry", "insecure.network", true);
    }

    /** Small queues and segments, so that a modest load overflows, takes snapshots and purges the log. */
    private void configureBelfry(KarafNode node) throws IOException {
        admit(node, node.name());
        node.set("io.belfry", "queue.capacity", 32);
        // Past the absence limit, so that receipts end in both ways.
        node.set("io.belfry", "receipt.deadline.millis", 14_000);
        node.set("io.belfry", "absence.limit.millis", RunConditions.REAL_ABSENCE_LIMIT.toMillis());
        node.set("io.belfry.data", "folder", LoopDisk.DATA);
        node.set("io.belfry.data", "commit.deadline.millis", 10_000);
        node.set("io.belfry.data", "snapshot.log.bytes", 128 << 10);
        node.set("io.belfry.push", "allowed.endpoints", conductorAddress());
    }

    private void configureClient(KarafNode node) throws IOException {
        String client = "io.belfry.itests.client";
        node.set(client, "history", node.folder().relativize(setup.history()));
        node.set(client, "host", node.number());
        node.set(client, "seed", setup.seed());
        // Each event goes to more members, so five at the pace of three would leave two cores no time for faults.
        node.set(client, "slowness", setup.size() > 3 ? 2 : 1);
        node.set(client, "partitions", setup.size() > 3 ? 3 : 1);
        node.set(client, "epoch", System.currentTimeMillis() - System.nanoTime() / 1_000_000);
        if (setup.soak()) {
            node.set(client, "soak", true);
        }
    }
}
