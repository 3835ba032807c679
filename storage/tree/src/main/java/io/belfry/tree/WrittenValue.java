package io.belfry.tree;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.DataPath;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.model.internal.JsonBytes;
import io.belfry.tree.node.Weight;
import io.belfry.tree.node.Write;
import org.jspecify.annotations.Nullable;

/** A value on its way into a tree. It is encoded first, so that it is measured before its copy takes any heap. */
final class WrittenValue {
    /** Smaller encodings decode to a few MiB at most. */
    private static final int HARMLESS_BYTES = 32 << 10;

    private final @Nullable Object given;

    /** Null if it is larger than any command. */
    private final byte @Nullable [] encoded;

    /** Throws an {@link IllegalArgumentException} if the value has no JSON form. */
    WrittenValue(Write.Kind kind, DataPath path, @Nullable Object given) {
        this.given = given;
        try {
            // A record that was merged into another could become neither, such as two cases of a sealed interface.
            encoded = kind == Write.Kind.MERGE
                    ? JsonBytes.encode(given, ReplicatedLog.MAX_COMMAND_BYTES)
                    : JsonBytes.encodeMapped(given, ReplicatedLog.MAX_COMMAND_BYTES);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "The value for \"" + path + "\" is refused: " + e.getMessage() + "."
                            + (kind == Write.Kind.MERGE ? " A record is written by put or update." : ""),
                    e);
        }
    }

    int bytes() {
        return encoded == null ? ReplicatedLog.MAX_COMMAND_BYTES : encoded.length;
    }

    /** What the copy is known to weigh before it is made. Records weigh nothing as they are given. */
    long leastWeight() {
        return encoded == null || encoded.length < HARMLESS_BYTES
                ? 0
                : Math.max(Weight.of(given), Weight.leastOf(encoded));
    }

    @Nullable
    Object copy() {
        return JsonBytes.decode(requireNonNull(encoded));
    }
}
