package io.belfry.tree.node;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The paths that a transaction wrote to. Listeners' scopes depend on them as well as on the difference, and only these paths need to be
 * compared.
 */
final class WriteTargets {
    private final Map<String, WriteTargets> below = new TreeMap<>();
    private boolean aimed;
    private boolean replaced;

    void add(Write write) {
        WriteTargets at = this;
        for (String step : write.path().steps()) {
            at = at.child(step);
        }
        at.aimed = true;
        if (write.kind() == Write.Kind.MERGE) {
            at.merged(write.value());
        } else {
            at.replaced = true;
        }
    }

    boolean isAimed() {
        return aimed;
    }

    /** Whether anything beneath may have changed, and not only what is {@link #below}. */
    boolean isReplaced() {
        return replaced;
    }

    Map<String, WriteTargets> below() {
        return below;
    }

    private void merged(@Nullable Object value) {
        if (value instanceof Map<?, ?> members) {
            members.forEach((name, member) -> child((String) name).merged(member));
        } else {
            replaced = true;
        }
    }

    private WriteTargets child(String name) {
        return below.computeIfAbsent(name, unused -> new WriteTargets());
    }
}
