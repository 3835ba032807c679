package io.belfry.mdsal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.stream.JsonWriter;
import io.belfry.model.internal.Json;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.NodeIdentifier;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.NodeIdentifierWithPredicates;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.PathArgument;
import org.opendaylight.yangtools.yang.data.api.schema.MapEntryNode;
import org.opendaylight.yangtools.yang.data.api.schema.NormalizedNode;
import org.opendaylight.yangtools.yang.data.api.schema.stream.NormalizedNodeWriter;
import org.opendaylight.yangtools.yang.data.codec.gson.JSONCodecFactory;
import org.opendaylight.yangtools.yang.data.codec.gson.JSONCodecFactorySupplier;
import org.opendaylight.yangtools.yang.data.codec.gson.JSONNormalizedNodeStreamWriter;
import org.opendaylight.yangtools.yang.data.spi.node.ImmutableNodes;
import org.opendaylight.yangtools.yang.data.util.DataSchemaContext;
import org.opendaylight.yangtools.yang.data.util.DataSchemaContextTree;
import org.opendaylight.yangtools.yang.model.api.ChoiceSchemaNode;
import org.opendaylight.yangtools.yang.model.api.EffectiveModelContext;
import org.opendaylight.yangtools.yang.model.api.EffectiveStatementInference;
import org.opendaylight.yangtools.yang.model.api.ListSchemaNode;
import org.opendaylight.yangtools.yang.model.util.SchemaInferenceStack;

/** A {@link DataPattern} under one generation of the models: where to listen, and how its nodes are written. Safe for any thread. */
final class WatchedPath {
    /**
     * One watched node.
     *
     * @param path as RESTCONF writes it
     * @param keys of all the lists on the way, by their names. Of two with one name, the inner one's.
     */
    record Place(String path, Map<String, String> keys) {}

    /** A step of the pattern, with its place in an instance identifier, and its keys if it is a list. */
    private record Level(DataPattern.Step step, int index, List<QName> keys) {}

    private final EffectiveModelContext context;
    private final List<Level> levels = new ArrayList<>();
    private final YangInstanceIdentifier identifier;
    private final EffectiveStatementInference parent;
    private final JSONCodecFactory codecs;
    private final boolean configuration;

    /** Throws an {@link IllegalArgumentException} that says which step the models lack. */
    WatchedPath(DataPattern pattern, EffectiveModelContext context) {
        this.context = context;
        codecs = JSONCodecFactorySupplier.RFC7951.createLazy(context);
        List<PathArgument> arguments = new ArrayList<>();
        DataSchemaContext node = DataSchemaContextTree.from(context).getRoot();
        var stack = SchemaInferenceStack.of(context);
        for (DataPattern.Step step : pattern.steps()) {
            QName name = nameOf(step, node);
            do {
                node = requireNonNull(((DataSchemaContext.Composite) node).enterChild(stack, name));
                arguments.add(new NodeIdentifier(node.dataSchemaNode().getQName()));
            } while (node.dataSchemaNode() instanceof ChoiceSchemaNode);
            List<QName> keys =
                    node.dataSchemaNode() instanceof ListSchemaNode list ? list.getKeyDefinition() : List.of();
            if (!step.keys().isEmpty() && step.keys().size() != keys.size()) {
                throw new IllegalArgumentException(step.name() + " has "
                        + (keys.isEmpty()
                                ? "no key."
                                : "the keys "
                                        + keys.stream().map(QName::getLocalName).collect(Collectors.joining(","))
                                        + "."));
            }
            if (!keys.isEmpty()) {
                // MD-SAL takes a list's name in place of an entry for any entry.
                node = requireNonNull(((DataSchemaContext.Composite) node).enterChild(stack, name));
                arguments.add(new NodeIdentifier(name));
            }
            levels.add(new Level(step, arguments.size() - 1, keys));
        }
        identifier = YangInstanceIdentifier.of(arguments);
        configuration = node.dataSchemaNode().effectiveConfig().orElse(true);
        stack.exit();
        parent = stack.toInference();
    }

    /** With a wildcard for every key. {@link #placeOf} applies those that the pattern names. */
    YangInstanceIdentifier identifier() {
        return identifier;
    }

    /** Whether the configuration store can hold it. */
    boolean isConfiguration() {
        return configuration;
    }

    /** Returns nothing if the pattern names other keys. A key that is to be omitted stands as a star. */
    Optional<Place> placeOf(YangInstanceIdentifier node, OmittedFields omitted) {
        var path = new StringBuilder();
        Map<String, String> keys = new LinkedHashMap<>();
        String module = "";
        for (Level level : levels) {
            DataPattern.Step step = level.step();
            path.append('/')
                    .append(step.module().equals(module) ? "" : step.module() + ":")
                    .append(step.name());
            module = step.module();
            if (node.getPathArguments().get(level.index()) instanceof NodeIdentifierWithPredicates entry) {
                if (!step.admits(level.keys().stream()
                        .map(key -> textOf(requireNonNull(entry.getValue(key))))
                        .toList())) {
                    return Optional.empty();
                }
                char separator = '=';
                for (QName key : level.keys()) {
                    String value =
                            omitted.covers(key.getLocalName()) ? "*" : textOf(requireNonNull(entry.getValue(key)));
                    keys.put(key.getLocalName(), value);
                    path.append(separator)
                            .append(URLEncoder.encode(value, UTF_8).replace("+", "%20"));
                    separator = ',';
                }
            }
        }
        return Optional.of(new Place(path.toString(), keys));
    }

    /** Writes a watched node as RESTCONF answers a GET of it. */
    synchronized Map<?, ?> encode(NormalizedNode node) throws IOException {
        var text = new StringWriter();
        var json = new JsonWriter(text).beginObject();
        NormalizedNode whole = node instanceof MapEntryNode entry
                ? ImmutableNodes.newSystemMapBuilder()
                        .withNodeIdentifier(new NodeIdentifier(entry.name().getNodeType()))
                        .withChild(entry)
                        .build()
                : node;
        NormalizedNodeWriter.forStreamWriter(
                        JSONNormalizedNodeStreamWriter.createNestedWriter(codecs, parent, null, json))
                .write(whole);
        json.endObject();
        return (Map<?, ?>) requireNonNull(Json.parse(text.toString()));
    }

    /** Of a module's revisions, the newest that has the node. */
    private QName nameOf(DataPattern.Step step, DataSchemaContext in) {
        if (context.findModules(step.module()).isEmpty()) {
            throw new IllegalArgumentException("the module " + step.module() + " is not installed on this member.");
        }
        if (in.dataSchemaNode() instanceof ListSchemaNode list
                && list.getKeyDefinition().isEmpty()) {
            throw new IllegalArgumentException(
                    "the list " + list.getQName().getLocalName() + " has no key, so the path must end there.");
        }
        return context.findModules(step.module()).stream()
                .map(module -> QName.create(module.getQNameModule(), step.name()))
                .filter(name -> has(in, name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no node " + step.module() + ":" + step.name()
                        + (levels.isEmpty()
                                ? " at the top."
                                : " in " + levels.getLast().step().name() + ".")));
    }

    private static boolean has(DataSchemaContext in, QName name) {
        DataSchemaContext child =
                in instanceof DataSchemaContext.Composite composite ? composite.childByQName(name) : null;
        return child != null
                && (!(child.dataSchemaNode() instanceof ChoiceSchemaNode choice)
                        || (!choice.getQName().equals(name) && has(child, name)));
    }

    private String textOf(Object key) {
        return switch (key) {
            case QName identity ->
                context.findModule(identity.getModule()).orElseThrow().getName() + ":" + identity.getLocalName();
            case byte[] bytes -> Base64.getEncoder().encodeToString(bytes);
            default -> key.toString();
        };
    }
}
