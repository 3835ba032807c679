package io.belfry.faults.rig;

import io.belfry.cluster.Namespaces;
import java.util.List;

/** The network between the nodes. Its rules drop packets as they arrive, so a sender gets no error. */
public final class NetworkRules {
    private final Namespaces namespaces = new Namespaces();
    private final List<Integer> nodes;

    NetworkRules(List<Integer> nodes) {
        this.nodes = nodes;
    }

    /** The receiver hears nothing of the sender. */
    public void cut(int sender, int receiver) {
        drop(sender, receiver, "");
    }

    public void lose(int sender, int receiver, int percent) {
        drop(sender, receiver, "numgen random mod 100 < " + percent);
    }

    public void heal() {
        nodes.forEach(node -> nft(node, "flush chain inet belfry arriving"));
    }

    void lay() {
        namespaces.openHere();
        namespaces.connect(nodes.size());
        for (int node : nodes) {
            nft(node, "add table inet belfry; add chain inet belfry arriving { type filter hook input priority 0; }");
        }
    }

    List<String> launcher(int node) {
        return namespaces.entry(node);
    }

    private void drop(int sender, int receiver, String which) {
        nft(receiver, "add rule inet belfry arriving ip saddr " + Namespaces.addressOf(sender) + " " + which + " drop");
    }

    private void nft(int node, String commands) {
        namespaces.runOn(node, "nft", commands);
    }
}
