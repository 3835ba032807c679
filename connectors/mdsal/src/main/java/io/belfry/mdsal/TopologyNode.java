package io.belfry.mdsal;

import java.util.Optional;
import java.util.stream.Stream;
import org.opendaylight.yangtools.yang.data.api.schema.NormalizedNode;
import org.opendaylight.yangtools.yang.data.api.schema.NormalizedNodeContainer;

/**
 * What the operational topology says of a NETCONF device.
 *
 * @param heldHere whether it is connected, and its session is this controller's
 * @param interleaves whether its session still takes requests once it sends notifications (RFC 5277, section 6)
 */
record TopologyNode(boolean heldHere, boolean notifies, boolean interleaves) {
    static final DataPattern PATH =
            DataPattern.parse("/network-topology:network-topology/topology/node/netconf-node-topology:netconf-node");

    private static final String CAPABILITY = "urn:ietf:params:netconf:capability:";

    /** Only the clustered topology names a master. In the other, each controller that mounts a device has a session. */
    static TopologyNode of(NormalizedNode node, String self) {
        Optional<String> master = values(node, "clustered-connection-status", "netconf-master-node")
                .findAny();
        var capabilities = values(
                        node, "available-capabilities", "available-capability", "available-capability", "capability")
                .toList();
        return new TopologyNode(
                values(node, "connection-status").anyMatch("connected"::equals)
                        && master.orElse(self).equals(self),
                capabilities.contains(CAPABILITY + "notification:1.0"),
                capabilities.contains(CAPABILITY + "interleave:1.0"));
    }

    /** Goes by local names, so that it holds for any revision of the model. */
    private static Stream<String> values(NormalizedNode from, String... names) {
        Stream<NormalizedNode> nodes = Stream.of(from);
        for (String name : names) {
            nodes = nodes.flatMap(node -> node instanceof NormalizedNodeContainer<?> parent
                            ? parent.body().stream()
                            : Stream.<NormalizedNode>empty())
                    .filter(child -> child.name().getNodeType().getLocalName().equals(name))
                    .map(NormalizedNode.class::cast);
        }
        return nodes.map(leaf -> leaf.body().toString());
    }
}
