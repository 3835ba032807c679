package io.belfry.itests.odl;

import static org.opendaylight.yangtools.yang.data.spi.node.ImmutableNodes.leafNode;

import java.time.Instant;
import org.opendaylight.mdsal.dom.api.DOMEvent;
import org.opendaylight.mdsal.dom.api.DOMNotification;
import org.opendaylight.yangtools.yang.common.Empty;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.NodeIdentifier;
import org.opendaylight.yangtools.yang.data.api.schema.ContainerNode;
import org.opendaylight.yangtools.yang.data.spi.node.ImmutableNodes;
import org.opendaylight.yangtools.yang.model.api.stmt.SchemaNodeIdentifier.Absolute;

/** RFC 6470's notification, with an empty leaf, and its number in the nanoseconds of its time. It needs no generated class. */
record ConfigChange(int number) implements DOMNotification, DOMEvent {
    private static final QName NAME = QName.create(
            "urn:ietf:params:xml:ns:yang:ietf-netconf-notifications", "2012-02-06", "netconf-config-change");
    private static final QName NODES = QName.create("urn:opendaylight:inventory", "2013-08-19", "nodes");

    static final Absolute TYPE = Absolute.of(NAME);

    @Override
    public Absolute getType() {
        return TYPE;
    }

    @Override
    public ContainerNode getBody() {
        return ImmutableNodes.newContainerBuilder()
                .withNodeIdentifier(new NodeIdentifier(NAME))
                .withChild(ImmutableNodes.newContainerBuilder()
                        .withNodeIdentifier(id("changed-by"))
                        .withChild(ImmutableNodes.newChoiceBuilder()
                                .withNodeIdentifier(id("server-or-user"))
                                .withChild(leafNode(id("server"), Empty.value()))
                                .build())
                        .build())
                .withChild(ImmutableNodes.newUnkeyedListBuilder()
                        .withNodeIdentifier(id("edit"))
                        .withChild(ImmutableNodes.newUnkeyedListEntryBuilder()
                                .withNodeIdentifier(id("edit"))
                                .withChild(leafNode(id("target"), YangInstanceIdentifier.of(NODES)))
                                .withChild(leafNode(id("operation"), "merge"))
                                .build())
                        .build())
                .build();
    }

    @Override
    public Instant getEventInstant() {
        return Instant.parse("2030-01-31T08:00:00Z").plusNanos(number);
    }

    private static NodeIdentifier id(String name) {
        return new NodeIdentifier(QName.create(NAME, name));
    }
}
