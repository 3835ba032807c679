package io.belfry.tree.node;

import io.belfry.api.data.DataPath;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One step of a transaction, within one tree. Making one that no tree could take throws {@link IllegalArgumentException}. */
public record Write(Kind kind, DataPath path, @Nullable Object value) {
    private static final int MAX_DEPTH = 64;

    public enum Kind {
        PUT,
        MERGE,
        DELETE
    }

    public Write {
        if (kind != Kind.DELETE && path.parent().isEmpty() && !(value instanceof Map)) {
            throw new IllegalArgumentException("The value for the path \"/\" must be an object.");
        }
        check(path, path.steps().size(), value);
    }

    private static void check(DataPath path, int depth, @Nullable Object value) {
        if (value instanceof Map<?, ?> members) {
            members.forEach((name, member) -> check(path.child(String.valueOf(name)), depth + 1, member));
        } else if (value instanceof List && !fits(value, MAX_DEPTH - depth)) {
            throw new IllegalArgumentException(
                    "The array at \"" + path + "\" is deeper than the limit of " + MAX_DEPTH + ".");
        }
    }

    private static boolean fits(@Nullable Object value, int levels) {
        Collection<?> inner = value instanceof Map<?, ?> members
                ? members.values()
                : value instanceof List<?> items ? items : List.of();
        return inner.isEmpty() || (levels > 0 && inner.stream().allMatch(each -> fits(each, levels - 1)));
    }
}
