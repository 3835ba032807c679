package io.belfry.mdsal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.data.api.schema.ChoiceNode;
import org.opendaylight.yangtools.yang.data.api.schema.ContainerNode;
import org.opendaylight.yangtools.yang.data.api.schema.DataContainerChild;
import org.opendaylight.yangtools.yang.data.api.schema.DataContainerNode;
import org.opendaylight.yangtools.yang.data.api.schema.MapNode;
import org.opendaylight.yangtools.yang.data.api.schema.UnkeyedListNode;
import org.opendaylight.yangtools.yang.model.api.EffectiveModelContext;

/**
 * Puts back the empty containers that YANG Tools leaves out of its JSON. They mean nothing in YANG, but OpenFlow identifies an action by
 * the case that holds one, and a listener would get null where the publisher gave an object.
 */
record EmptyContainers(EffectiveModelContext context) {
    Map<String, Object> restore(DataContainerNode node, QName name, Map<?, ?> json) {
        Map<String, Object> members = new LinkedHashMap<>();
        json.forEach((key, value) -> members.put((String) key, value));
        fill(node, name, members);
        return members;
    }

    private void fill(DataContainerNode node, QName owner, Map<String, Object> members) {
        for (DataContainerChild child : node.body()) {
            QName name = child.name().getNodeType();
            if (child instanceof ChoiceNode choice) {
                fill(choice, owner, members);
            } else if (child instanceof ContainerNode container) {
                members.compute(
                        key(name, owner),
                        (key, json) -> restore(container, name, json instanceof Map<?, ?> object ? object : Map.of()));
            } else if (child instanceof MapNode list) {
                members.computeIfPresent(key(name, owner), (key, json) -> entries(list.body(), name, (List<?>) json));
            } else if (child instanceof UnkeyedListNode list) {
                members.computeIfPresent(key(name, owner), (key, json) -> entries(list.body(), name, (List<?>) json));
            }
        }
    }

    private List<Object> entries(Collection<? extends DataContainerNode> nodes, QName name, List<?> json) {
        List<Object> entries = new ArrayList<>(json.size());
        for (DataContainerNode node : nodes) {
            entries.add(restore(node, name, (Map<?, ?>) json.get(entries.size())));
        }
        return entries;
    }

    private String key(QName name, QName owner) {
        return name.getNamespace().equals(owner.getNamespace())
                ? name.getLocalName()
                : context.findModule(name.getModule()).orElseThrow().getName() + ":" + name.getLocalName();
    }
}
