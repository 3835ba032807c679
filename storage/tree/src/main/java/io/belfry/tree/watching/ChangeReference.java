package io.belfry.tree.watching;

import static java.util.Objects.requireNonNull;

import io.belfry.api.JsonNotification;
import io.belfry.api.data.DataPath;
import io.belfry.model.internal.Json;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.Difference;
import io.belfry.tree.node.Delta;
import io.belfry.tree.node.LazyIterator;
import io.belfry.tree.node.TreeNode;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the leader sends in place of an event, which may hold whole trees: the instance's own replica has the event.
 *
 * @param node the one watched node that it is about, if the event was split
 */
record ChangeReference(
        String group, long revision, @Nullable DataPath node, int key) {
    private static final String TYPE = "belfry:data-change";

    /** One for the event or, under {@code by-key}, one for each watched node. */
    static Iterator<ChangeReference> forEvent(String group, String policy, ChangeEvent event) {
        Iterator<Difference> watched = event.watched();
        if (!policy.startsWith(WatchPolicies.BY_KEY) || !watched.hasNext()) {
            return List.of(new ChangeReference(group, event.revision(), null, 0))
                    .iterator();
        }
        List<String> pointer = Stream.of(policy.split("/", -1))
                .skip(1)
                .map(step -> step.replace("~1", "/").replace("~0", "~"))
                .toList();
        return LazyIterator.map(watched, node -> {
            String key = pointer.isEmpty() ? node.path().toString() : keyIn(node.delta(), pointer);
            return new ChangeReference(group, event.revision(), node.path(), key.hashCode());
        });
    }

    static ChangeReference of(JsonNotification sent) {
        Map<String, @Nullable Object> payload = sent.payload();
        return new ChangeReference(
                String.valueOf(payload.get("group")),
                ((Number) requireNonNull(payload.get("revision"))).longValue(),
                payload.get("node") instanceof String path ? DataPath.parse(path) : null,
                0);
    }

    JsonNotification toSend() {
        return JsonNotification.of(
                TYPE,
                node == null
                        ? Map.of("group", group, "revision", revision)
                        : Map.of("group", group, "revision", revision, "node", node.toString(), "key", key));
    }

    private static String keyIn(Delta watched, List<String> pointer) {
        TreeNode key = TreeNode.find(watched.after() == null ? watched.before() : watched.after(), pointer);
        return Json.write(key == null ? null : key.json());
    }
}
