package io.belfry.itests.odl;

import org.opendaylight.yang.gen.v1.urn.ietf.params.xml.ns.yang.ietf.inet.types.rev130715.Ipv4Prefix;
import org.opendaylight.yang.gen.v1.urn.ietf.params.xml.ns.yang.ietf.yang.types.rev130715.MacAddress;
import org.opendaylight.yang.gen.v1.urn.opendaylight.flow.inventory.rev130819.FlowCapableNodeConnectorUpdatedBuilder;
import org.opendaylight.yang.gen.v1.urn.opendaylight.flow.types.port.rev130925.PortConfig;
import org.opendaylight.yang.gen.v1.urn.opendaylight.flow.types.port.rev130925.PortNumberUni;
import org.opendaylight.yang.gen.v1.urn.opendaylight.flow.types.port.rev130925.PortReason;
import org.opendaylight.yang.gen.v1.urn.opendaylight.flow.types.port.rev130925.flow.capable.port.StateBuilder;
import org.opendaylight.yang.gen.v1.urn.opendaylight.flow.types.rev131026.FlowCookie;
import org.opendaylight.yang.gen.v1.urn.opendaylight.inventory.rev130819.NodeConnectorId;
import org.opendaylight.yang.gen.v1.urn.opendaylight.inventory.rev130819.NodeConnectorRef;
import org.opendaylight.yang.gen.v1.urn.opendaylight.inventory.rev130819.NodeConnectorUpdated;
import org.opendaylight.yang.gen.v1.urn.opendaylight.inventory.rev130819.NodeConnectorUpdatedBuilder;
import org.opendaylight.yang.gen.v1.urn.opendaylight.inventory.rev130819.NodeId;
import org.opendaylight.yang.gen.v1.urn.opendaylight.inventory.rev130819.Nodes;
import org.opendaylight.yang.gen.v1.urn.opendaylight.inventory.rev130819.node.NodeConnector;
import org.opendaylight.yang.gen.v1.urn.opendaylight.inventory.rev130819.node.NodeConnectorKey;
import org.opendaylight.yang.gen.v1.urn.opendaylight.inventory.rev130819.nodes.Node;
import org.opendaylight.yang.gen.v1.urn.opendaylight.inventory.rev130819.nodes.NodeKey;
import org.opendaylight.yang.gen.v1.urn.opendaylight.model.match.types.rev131026.match.EthernetMatchBuilder;
import org.opendaylight.yang.gen.v1.urn.opendaylight.model.match.types.rev131026.match.MetadataBuilder;
import org.opendaylight.yang.gen.v1.urn.opendaylight.model.match.types.rev131026.match.layer._3.match.Ipv4MatchBuilder;
import org.opendaylight.yang.gen.v1.urn.opendaylight.packet.service.rev130709.ConnectionCookie;
import org.opendaylight.yang.gen.v1.urn.opendaylight.packet.service.rev130709.NoMatch;
import org.opendaylight.yang.gen.v1.urn.opendaylight.packet.service.rev130709.PacketReceived;
import org.opendaylight.yang.gen.v1.urn.opendaylight.packet.service.rev130709.PacketReceivedBuilder;
import org.opendaylight.yang.gen.v1.urn.opendaylight.packet.service.rev130709.packet.received.MatchBuilder;
import org.opendaylight.yang.gen.v1.urn.opendaylight.table.types.rev131026.TableId;
import org.opendaylight.yangtools.binding.DataObjectIdentifier;
import org.opendaylight.yangtools.yang.common.Uint32;
import org.opendaylight.yangtools.yang.common.Uint64;
import org.opendaylight.yangtools.yang.common.Uint8;

/** Numbered notifications of the OpenFlow plugin's models, as Binding objects. */
@SuppressWarnings("deprecation")
final class OpenFlow {
    private OpenFlow() {}

    /** With 64-bit integers, binary, an identity, an instance identifier, a choice and an empty container. */
    static PacketReceived packet(int number) {
        byte[] frame = new byte[256];
        for (int i = 0; i < frame.length; i++) {
            frame[i] = (byte) i;
        }
        return new PacketReceivedBuilder()
                .setConnectionCookie(new ConnectionCookie(Uint32.valueOf(number)))
                .setFlowCookie(new FlowCookie(Uint64.MAX_VALUE))
                .setTableId(new TableId(Uint8.MAX_VALUE))
                .setPacketInReason(NoMatch.VALUE)
                .setIngress(reference(number))
                .setPayload(frame)
                .setMatch(new MatchBuilder()
                        .setInPort(connector(number))
                        .setEthernetMatch(new EthernetMatchBuilder().build())
                        .setMetadata(new MetadataBuilder()
                                .setMetadata(Uint64.valueOf("9007199254740993"))
                                .build())
                        .setLayer3Match(new Ipv4MatchBuilder()
                                .setIpv4Source(new Ipv4Prefix("192.0.2.0/24"))
                                .build())
                        .build())
                .build();
    }

    static int numberOf(PacketReceived packet) {
        return packet.getConnectionCookie().getValue().intValue();
    }

    /** With an augmentation from another module, which has bits, a union and an enumeration. */
    static NodeConnectorUpdated port(int number) {
        return new NodeConnectorUpdatedBuilder()
                .setId(connector(number))
                .setNodeConnectorRef(reference(number))
                .addAugmentation(new FlowCapableNodeConnectorUpdatedBuilder()
                        .setPortNumber(new PortNumberUni(Uint32.valueOf(number)))
                        .setHardwareAddress(new MacAddress("00:00:5e:00:53:01"))
                        .setConfiguration(new PortConfig(true, false, false, true))
                        .setReason(PortReason.Update)
                        .setState(new StateBuilder().setLinkDown(true).build())
                        .build())
                .build();
    }

    static int numberOf(NodeConnectorUpdated port) {
        return Integer.parseInt(port.getId().getValue().replaceFirst(".*:", ""));
    }

    private static NodeConnectorId connector(int number) {
        return new NodeConnectorId("openflow:7:" + number);
    }

    private static NodeConnectorRef reference(int number) {
        return new NodeConnectorRef(DataObjectIdentifier.builder(Nodes.class)
                .child(Node.class, new NodeKey(new NodeId("openflow:7")))
                .child(NodeConnector.class, new NodeConnectorKey(connector(number)))
                .build());
    }
}
