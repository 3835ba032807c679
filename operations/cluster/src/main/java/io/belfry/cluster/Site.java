package io.belfry.cluster;

import io.belfry.cluster.agent.AgentMessage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Where a cluster's nodes run, and what they get besides the distribution. */
public interface Site {
    /** The site of {@code bin/cluster}: every node on loopback, with nothing added. */
    Site LOOPBACK = new Site() {};

    /** Where the node's member and its agent listen. */
    default String addressOf(int node) {
        return "127.0.0.1";
    }

    /** A command that runs the rest of its arguments, which start the node. */
    default List<String> launcher(int node) {
        return List.of();
    }

    /** Changes the nodes' files, and their copy of the distribution, before {@code up} starts them. */
    default void furnish(Path distribution, List<KarafNode> nodes) throws IOException {}

    /** The script that drives its clusters, for messages. */
    default String tool() {
        return "bin/cluster";
    }

    /** The size of a node's heap, as for {@code -Xmx}. */
    default String heap() {
        return "256m";
    }

    /** Whether the node starts with Belfry in it, so that its members are waited for. */
    default boolean bootsBelfry(KarafNode node) {
        return true;
    }

    /** What else a node that starts is still waited for, if anything. */
    default Optional<String> obstacle(KarafNode node) {
        return Optional.empty();
    }

    /** Who logs in over HTTP, with the cluster's password. */
    default String httpUser() {
        return AgentMessage.USER;
    }
}
