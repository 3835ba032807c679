package io.belfry.tree.watching;

import io.belfry.api.data.DataException;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataSnapshot;
import io.belfry.api.data.ValueChanges;
import io.belfry.model.internal.MisfitException;
import io.belfry.model.internal.Values;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.node.TreeNode;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The watched nodes of one event, as records.
 *
 * @param <T> what a watched node holds
 */
public record TypedChanges<T>(
        long revision, boolean isInitial, Map<DataPath, T> changed, Set<DataPath> removed, Map<DataPath, T> original)
        implements ValueChanges<T> {
    /**
     * Throws a {@link DataException} while a node has a value that does not fit. Once it has another, a later event brings that, so
     * the misfit is left out and does not hold the listener up for good.
     */
    public static <T> ValueChanges<T> of(ChangeEvent event, Class<T> type, Supplier<DataSnapshot> present) {
        Map<DataPath, T> changed = new LinkedHashMap<>();
        Set<DataPath> removed = new LinkedHashSet<>();
        Map<DataPath, T> original = new LinkedHashMap<>();
        event.watched().forEachRemaining(node -> {
            DataPath path = node.path();
            Object after = jsonOf(node.delta().after());
            try {
                if (after != null) {
                    changed.put(path, Values.read(after, type, path::toString));
                } else if (!event.isInitial()) {
                    removed.add(path);
                }
            } catch (MisfitException e) {
                Values.requireMapped(type);
                if (present.get().read(event.store(), path).equals(Optional.ofNullable(after))) {
                    throw new DataException(
                            DataException.Reason.INVALID, e.withoutContent() + " Mend or delete the node.");
                }
                return;
            }
            ifFitting(jsonOf(node.delta().before()), path, type).ifPresent(value -> original.put(path, value));
        });
        return new TypedChanges<>(
                event.revision(),
                event.isInitial(),
                Collections.unmodifiableMap(changed),
                Collections.unmodifiableSet(removed),
                Collections.unmodifiableMap(original));
    }

    private static <T> Optional<T> ifFitting(@Nullable Object json, DataPath path, Class<T> type) {
        try {
            return Optional.ofNullable(json).map(present -> Values.read(present, type, path::toString));
        } catch (MisfitException e) {
            Values.requireMapped(type);
            return Optional.empty();
        }
    }

    private static @Nullable Object jsonOf(@Nullable TreeNode node) {
        return node == null ? null : node.json();
    }
}
