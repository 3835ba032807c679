package io.belfry.mdsal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.model.api.ChoiceSchemaNode;
import org.opendaylight.yangtools.yang.model.api.DataNodeContainer;
import org.opendaylight.yangtools.yang.model.api.DataSchemaNode;
import org.opendaylight.yangtools.yang.model.api.EffectiveModelContext;
import org.opendaylight.yangtools.yang.model.api.NotificationDefinition;
import org.opendaylight.yangtools.yang.model.api.NotificationNodeContainer;

/** The notifications that one generation of a controller's models defines. Immutable. */
final class Models {
    private final EffectiveModelContext context;
    private final Map<TypeName, List<QName>> revisions = new TreeMap<>();
    private final Set<TypeName> insideData = new TreeSet<>();

    Models(EffectiveModelContext context) {
        this.context = context;
        context.getNotifications().stream()
                .map(NotificationDefinition::getQName)
                .sorted(Comparator.reverseOrder())
                .forEach(name -> revisions
                        .computeIfAbsent(TypeName.of(name, context), unused -> new ArrayList<>())
                        .add(name));
        searchData(context.getChildNodes());
    }

    EffectiveModelContext context() {
        return context;
    }

    boolean hasModule(String name) {
        return !context.findModules(name).isEmpty();
    }

    /** The type in each installed revision of its module, newest first. */
    List<QName> revisionsOf(TypeName type) {
        return revisions.getOrDefault(type, List.of());
    }

    /** The top-level notifications that a name stands for. */
    List<TypeName> topLevel(TypeName name) {
        return among(revisions.keySet(), name);
    }

    /** Those that YANG 1.1 ties to a container or list. */
    List<TypeName> insideData(TypeName name) {
        return among(insideData, name).stream()
                .filter(type -> !revisions.containsKey(type))
                .toList();
    }

    private static List<TypeName> among(Set<TypeName> types, TypeName name) {
        return types.stream()
                .filter(type -> type.equals(name) || type.wholeModule().equals(name))
                .toList();
    }

    private void searchData(Collection<? extends DataSchemaNode> nodes) {
        for (DataSchemaNode node : nodes) {
            if (node instanceof NotificationNodeContainer owner) {
                owner.getNotifications().forEach(inside -> insideData.add(TypeName.of(inside.getQName(), context)));
            }
            if (node instanceof DataNodeContainer parent) {
                searchData(parent.getChildNodes());
            } else if (node instanceof ChoiceSchemaNode choice) {
                searchData(choice.getCases());
            }
        }
    }
}
