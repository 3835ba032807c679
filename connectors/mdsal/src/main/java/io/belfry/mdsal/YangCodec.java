package io.belfry.mdsal;

import static java.util.Objects.requireNonNull;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import io.belfry.model.internal.Json;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Base64;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.NodeIdentifier;
import org.opendaylight.yangtools.yang.data.api.schema.ContainerNode;
import org.opendaylight.yangtools.yang.data.api.schema.DataContainerChild;
import org.opendaylight.yangtools.yang.data.api.schema.stream.ForwardingNormalizedNodeStreamWriter;
import org.opendaylight.yangtools.yang.data.api.schema.stream.NormalizedNodeStreamWriter;
import org.opendaylight.yangtools.yang.data.api.schema.stream.NormalizedNodeWriter;
import org.opendaylight.yangtools.yang.data.codec.gson.JSONCodecFactory;
import org.opendaylight.yangtools.yang.data.codec.gson.JSONCodecFactorySupplier;
import org.opendaylight.yangtools.yang.data.codec.gson.JSONNormalizedNodeStreamWriter;
import org.opendaylight.yangtools.yang.data.codec.gson.JsonParserStream;
import org.opendaylight.yangtools.yang.data.impl.schema.ImmutableNormalizedNodeStreamWriter;
import org.opendaylight.yangtools.yang.data.spi.node.ImmutableNodes;
import org.opendaylight.yangtools.yang.model.api.DataSchemaNode;
import org.opendaylight.yangtools.yang.model.api.EffectiveModelContext;
import org.opendaylight.yangtools.yang.model.api.EffectiveStatementInference;
import org.opendaylight.yangtools.yang.model.api.stmt.SchemaNodeIdentifier.Absolute;
import org.opendaylight.yangtools.yang.model.util.SchemaInferenceStack;

/** One revision of one notification, to and from RFC 7951 by YANG Tools. Each direction is for one thread at a time. */
final class YangCodec {
    private final TypeName type;
    private final QName name;
    private final Absolute path;
    private final EffectiveStatementInference schema;
    private final EmptyContainers emptyContainers;
    // Not the shared factory, whose cache would keep every generation of the models for good.
    private final JSONCodecFactory writing;
    private final JSONCodecFactory reading;

    YangCodec(TypeName type, QName name, EffectiveModelContext context) {
        this.type = type;
        this.name = name;
        path = Absolute.of(name);
        schema = SchemaInferenceStack.of(context, path).toInference();
        emptyContainers = new EmptyContainers(context);
        writing = JSONCodecFactorySupplier.RFC7951.createLazy(context);
        reading = JSONCodecFactorySupplier.RFC7951.createLazy(context);
    }

    Absolute path() {
        return path;
    }

    /** Its module's revision, or empty if that has none. */
    String revision() {
        return name.getRevision().map(Object::toString).orElse("");
    }

    /** Returns the payload, or throws a {@link BridgeFailure}. */
    Map<String, ?> encode(ContainerNode body) {
        var text = new StringWriter();
        var json = new JsonWriter(text);
        var trail = new Trail(
                JSONNormalizedNodeStreamWriter.createNestedWriter(writing, schema, name.getNamespace(), json));
        String place = "";
        try {
            json.beginObject();
            var writer = NormalizedNodeWriter.forStreamWriter(trail);
            for (DataContainerChild child : body.body()) {
                place = child.name().getNodeType().getLocalName();
                trail.node = null;
                writer.write(child);
            }
            json.endObject();
            return emptyContainers.restore(body, name, (Map<?, ?>) requireNonNull(Json.parse(text.toString())));
        } catch (IOException | RuntimeException e) {
            throw new BridgeFailure(BridgeCounter.UNSENT, type + " cannot be encoded at " + trail.or(place));
        }
    }

    /** Returns the body, or throws a {@link BridgeFailure}. */
    ContainerNode decode(String payload) {
        var body = ImmutableNodes.newContainerBuilder().withNodeIdentifier(new NodeIdentifier(name));
        Set<String> texts = new HashSet<>();
        var json = new JsonReader(new StringReader(payload)) {
            @Override
            public String nextString() throws IOException {
                String text = super.nextString();
                texts.add(text);
                return text;
            }
        };
        var trail = new Trail(ImmutableNormalizedNodeStreamWriter.from(body)) {
            /** Rejects invalid Base64. YANG Tools skips bad characters, and so would decode any text. */
            @Override
            public void scalarValue(Object value) throws IOException {
                if (value instanceof byte[] bytes
                        && !texts.contains(Base64.getEncoder().encodeToString(bytes))) {
                    throw misfit(or("") + ": a binary value must be Base64, padded and without spaces");
                }
                super.scalarValue(value);
            }
        };
        try {
            JsonParserStream.create(trail, reading, schema).parse(json);
            return body.build();
        } catch (BridgeFailure e) {
            throw e;
        } catch (RuntimeException e) {
            // The parser reads everything before it builds anything, so either the JSON reader or the trail knows where
            // it failed.
            throw misfit(trail.or(json.getPreviousPath().replaceFirst("^\\$\\.", "")));
        }
    }

    private BridgeFailure misfit(String place) {
        return new BridgeFailure(BridgeCounter.MISFIT, type + " does not fit its schema at " + place);
    }

    /** Remembers the node at hand, which YANG Tools' messages often leave out. */
    private static class Trail extends ForwardingNormalizedNodeStreamWriter {
        private final NormalizedNodeStreamWriter writer;
        private @Nullable QName node;

        Trail(NormalizedNodeStreamWriter writer) {
            this.writer = writer;
        }

        String or(String otherwise) {
            return node == null ? otherwise : node.getLocalName();
        }

        @Override
        protected NormalizedNodeStreamWriter delegate() {
            return writer;
        }

        @Override
        public void nextDataSchemaNode(DataSchemaNode next) {
            node = next.getQName();
            writer.nextDataSchemaNode(next);
        }

        @Override
        public void startLeafNode(NodeIdentifier leaf) throws IOException {
            node = leaf.getNodeType();
            writer.startLeafNode(leaf);
        }

        @Override
        public void endNode() throws IOException {
            writer.endNode();
            node = null;
        }
    }
}
