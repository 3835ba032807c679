package io.belfry.mdsal;

import com.google.gson.stream.JsonReader;
import java.io.StringReader;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier;
import org.opendaylight.yangtools.yang.data.api.schema.NormalizedNode;
import org.opendaylight.yangtools.yang.data.codec.gson.JSONCodecFactorySupplier;
import org.opendaylight.yangtools.yang.data.codec.gson.JsonParserStream;
import org.opendaylight.yangtools.yang.data.impl.schema.ImmutableNormalizedNodeStreamWriter;
import org.opendaylight.yangtools.yang.data.impl.schema.NormalizationResultHolder;
import org.opendaylight.yangtools.yang.model.api.EffectiveModelContext;
import org.opendaylight.yangtools.yang.test.util.YangParserTestUtils;

/** A small topology under the names of OpenDaylight's. */
final class Topology {
    static final QName TOP = QName.create("urn:example:topology", "network-topology");
    static final String NODES = "/network-topology:network-topology/topology=main/node=*";
    static final EffectiveModelContext MODELS = YangParserTestUtils.parseYang("""
            module network-topology {
              namespace "urn:example:topology"; prefix nt;
              container network-topology {
                list topology {
                  key topology-id; leaf topology-id { type string; }
                  list node {
                    key node-id; leaf node-id { type string; }
                    leaf note { type string; }
                    list port { key "slot number"; leaf slot { type uint8; } leaf number { type uint8; } leaf up { type boolean; } }
                  }
                }
              }
            }""", """
            module netconf-node-topology {
              namespace "urn:example:netconf"; prefix n; import network-topology { prefix nt; }
              augment /nt:network-topology/nt:topology/nt:node {
                container netconf-node {
                  leaf host { type string; }
                  choice credentials {
                    case plain { container login-password { leaf username { type string; } leaf password { type string; } } }
                    case keyed { container key-based { leaf username { type string; } leaf private-key { type string; } } }
                  }
                  leaf connection-status { config false; type string; }
                  container clustered-connection-status { config false; leaf netconf-master-node { type string; } }
                  container available-capabilities { config false; list available-capability { leaf capability { type string; } } }
                }
              }
            }""");

    private Topology() {}

    static YangInstanceIdentifier pathOf(String node) {
        QName topology = QName.create(TOP, "topology");
        return YangInstanceIdentifier.builder()
                .node(TOP)
                .node(topology)
                .nodeWithKey(topology, QName.create(TOP, "topology-id"), "main")
                .node(QName.create(TOP, "node"))
                .nodeWithKey(QName.create(TOP, "node"), QName.create(TOP, "node-id"), node)
                .build();
    }

    /** The whole tree around one node, whose further members are JSON with single quotes. */
    static NormalizedNode with(String topology, String node, String members) {
        var result = new NormalizationResultHolder();
        String json =
                "{'network-topology:network-topology':{'topology':[{'topology-id':'%s','node':[{'node-id':'%s',%s}]}]}}"
                        .formatted(topology, node, members);
        JsonParserStream.create(
                        ImmutableNormalizedNodeStreamWriter.from(result),
                        JSONCodecFactorySupplier.RFC7951.getShared(MODELS))
                .parse(new JsonReader(new StringReader(json.replace('\'', '"'))));
        return result.getResult().data();
    }
}
