package io.belfry.tree.watching;

import static java.util.Objects.requireNonNull;

import io.belfry.api.JsonNotification;
import io.belfry.api.data.DataPath;
import io.belfry.model.internal.EventKey;
import io.belfry.model.internal.Json;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.Difference;
import io.belfry.tree.node.Delta;
import io.belfry.tree.node.LazyIterator;
import io.belfry.tree.node.TreeNode;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the leader sends in place of an event, which may hold whole trees: the instance's own replica has the event.
 *
 * @param node the one watched node that it is about, if the event was split
 * @param key what the broker routes it by: a hash under {@code by-key}, and a claim's text under {@code owner}
 */
record ChangeReference(
        String group,
        long revision,
        @Nullable DataPath node,
        @Nullable Object key) {
    private static final String TYPE = "belfry:data-change";

    /** One for the event or, under a policy with keys, one for each watched node. */
    static Iterator<ChangeReference> forEvent(String group, String policy, ChangeEvent event) {
        Iterator<Difference> watched = event.watched();
        if (!WatchPolicies.isKeyed(policy) || !watched.hasNext()) {
            return List.of(new ChangeReference(group, event.revision(), null, null))
                    .iterator();
        }
        List<String> pointer = Stream.of(policy.split("/", -1))
                .skip(1)
                .map(step -> step.replace("~1", "/").replace("~0", "~"))
                .toList();
        return LazyIterator.map(watched, node -> {
            Object key;
            if (policy.startsWith(WatchPolicies.OWNER)) {
                key = EventKey.textOf(keyIn(node.delta(), pointer));
            } else {
                key = (pointer.isEmpty() ? node.path().toString() : Json.write(keyIn(node.delta(), pointer)))
                        .hashCode();
            }
            return new ChangeReference(group, event.revision(), node.path(), key);
        });
    }

    static ChangeReference of(JsonNotification sent) {
        Map<String, @Nullable Object> payload = sent.payload();
        return new ChangeReference(
                String.valueOf(payload.get("group")),
                ((Number) requireNonNull(payload.get("revision"))).longValue(),
                payload.get("node") instanceof String path ? DataPath.parse(path) : null,
                null);
    }

    /** With {@code toAnyone} it has no key, and so goes to the oldest instance under {@code owner}. */
    JsonNotification toSend(boolean toAnyone) {
        Map<String, Object> payload = new LinkedHashMap<>(Map.of("group", group));
        payload.put("revision", revision);
        if (node != null) {
            payload.put("node", node.toString());
        }
        if (key != null && !toAnyone) {
            payload.put("key", key);
        }
        return JsonNotification.of(TYPE, payload);
    }

    private static @Nullable Object keyIn(Delta watched, List<String> pointer) {
        TreeNode key = TreeNode.find(watched.after() == null ? watched.before() : watched.after(), pointer);
        return key == null ? null : key.json();
    }
}
