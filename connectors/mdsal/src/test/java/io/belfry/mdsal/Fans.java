package io.belfry.mdsal;

import static org.opendaylight.yangtools.yang.data.spi.node.ImmutableNodes.leafNode;

import java.time.Instant;
import org.opendaylight.mdsal.dom.api.DOMEvent;
import org.opendaylight.mdsal.dom.api.DOMNotification;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.common.Uint32;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.NodeIdentifier;
import org.opendaylight.yangtools.yang.data.api.schema.ContainerNode;
import org.opendaylight.yangtools.yang.data.api.schema.DataContainerChild;
import org.opendaylight.yangtools.yang.data.spi.node.ImmutableNodes;
import org.opendaylight.yangtools.yang.model.api.EffectiveModelContext;
import org.opendaylight.yangtools.yang.model.api.stmt.SchemaNodeIdentifier.Absolute;
import org.opendaylight.yangtools.yang.test.util.YangParserTestUtils;

/** The tests' models, and notifications of them. */
final class Fans {
    static final String STALLED = "fans:stalled";
    static final QName NAME = QName.create("urn:example:fans", "2030-01-01", "stalled");
    static final QName OLDER_NAME = QName.create("urn:example:fans", "2029-01-01", "stalled");
    static final Instant TIME = Instant.parse("2030-01-31T08:00:00.123456789Z");

    private static final String FANS = """
            module fans {
              yang-version 1.1;
              namespace "urn:example:fans";
              prefix f;
              revision 2030-01-01;
              identity cause;
              identity dust { base cause; }
              container shelf {
                list tray {
                  key id;
                  leaf id { type uint32; }
                  notification pulled;
                }
              }
              notification started;
              notification stalled {
                leaf tray { type uint32; }
                leaf note { type string; }
                leaf turns { type uint64; }
                leaf drift { type int64; }
                leaf volts { type decimal64 { fraction-digits 3; } }
                leaf trace { type binary; }
                leaf cause { type identityref { base cause; } }
                leaf where { type instance-identifier; }
                leaf silent { type empty; }
                leaf-list tags { type string { pattern "[a-z]+"; } ordered-by user; }
                container blades {
                  list blade {
                    key id;
                    leaf id { type uint8; }
                    choice state { container bent; container whole; }
                  }
                }
              }
            }""";
    private static final String VENDOR = """
            module vendor {
              namespace "urn:example:vendor";
              prefix v;
              import fans { prefix f; }
              augment /f:stalled { container warranty { leaf void { type boolean; } } }
            }""";
    private static final String OLDER = """
            module fans {
              namespace "urn:example:fans";
              prefix f;
              revision 2029-01-01;
              notification stalled { leaf tray { type uint32; } }
            }""";

    static final EffectiveModelContext MODELS = YangParserTestUtils.parseYang(FANS, VENDOR);
    static final EffectiveModelContext BOTH_REVISIONS = YangParserTestUtils.parseYang(FANS, OLDER);
    static final EffectiveModelContext OTHER_MODELS =
            YangParserTestUtils.parseYang("module doors { namespace urn:example:doors; prefix d; }");

    private Fans() {}

    static QName name(String local) {
        return QName.create(NAME, local);
    }

    static ContainerNode container(QName name, DataContainerChild... children) {
        var node = ImmutableNodes.newContainerBuilder().withNodeIdentifier(new NodeIdentifier(name));
        for (DataContainerChild child : children) {
            node.withChild(child);
        }
        return node.build();
    }

    static Sample stalled(int tray) {
        return stalled(NAME, tray);
    }

    static Sample stalled(QName revision, int tray) {
        return new Sample(container(revision, leafNode(QName.create(revision, "tray"), Uint32.valueOf(tray))));
    }

    static Sample stalled(int tray, String note) {
        return new Sample(container(NAME, leafNode(name("tray"), Uint32.valueOf(tray)), leafNode(name("note"), note)));
    }

    static int trayOf(DOMNotification notification) {
        QName tray = QName.create(notification.getType().lastNodeIdentifier(), "tray");
        return ((Uint32) notification
                        .getBody()
                        .getChildByArg(new NodeIdentifier(tray))
                        .body())
                .intValue();
    }

    record Sample(ContainerNode body) implements DOMNotification, DOMEvent {
        @Override
        public Absolute getType() {
            return Absolute.of(body.name().getNodeType());
        }

        @Override
        public ContainerNode getBody() {
            return body;
        }

        @Override
        public Instant getEventInstant() {
            return TIME;
        }
    }
}
