package io.belfry.api.data;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The place of a node in a tree. It is written as a JSON Pointer, with {@code /} for the root. Immutable. */
public final class DataPath {
    /** The most steps that a path can have, and so the depth of a tree. */
    static final int MAX_DEPTH = 64;

    private static final int MAX_NAME_LENGTH = 4096;
    private static final int MAX_SHOWN = 200;
    private static final Pattern BAD_ESCAPE = Pattern.compile("~(?![01])");
    private static final DataPath ROOT = new DataPath(null, "");

    private final @Nullable DataPath parent;
    private final String name;
    private final int depth;
    private final int hash;

    private DataPath(@Nullable DataPath parent, String name) {
        this.parent = parent;
        this.name = name;
        depth = parent == null ? 0 : parent.depth + 1;
        hash = parent == null ? 0 : 92_821 * parent.hash + name.hashCode();
    }

    /** The path with these names, as they are: a {@code /} in one needs no escape. With none, it is the root. */
    public static DataPath of(String... names) {
        DataPath path = ROOT;
        for (String name : names) {
            path = path.child(name);
        }
        return path;
    }

    /**
     * Reads a JSON Pointer such as {@code /topology/nodes/openflow:7}.
     *
     * @throws IllegalArgumentException if it is malformed, or if {@link #child} would refuse a step
     */
    public static DataPath parse(String pointer) {
        if (!pointer.startsWith("/")) {
            throw malformed(pointer, "does not start with /");
        }
        if (BAD_ESCAPE.matcher(pointer).find()) {
            throw malformed(pointer, "has a bare ~. In a name, write ~ as ~0 and / as ~1");
        }
        DataPath path = ROOT;
        if (pointer.length() > 1) {
            // The step past the limit is refused, so what follows it need not be cut up.
            for (String step : pointer.substring(1).split("/", MAX_DEPTH + 2)) {
                if (step.isEmpty()) {
                    throw malformed(pointer, "has an empty step. Remove the doubled or final /");
                }
                path = path.child(step.replace("~1", "/").replace("~0", "~"));
            }
        }
        return path;
    }

    /**
     * The path of a child.
     *
     * @throws IllegalArgumentException unless the name has 1 to 4,096 characters, and the path at most 64 steps
     */
    public DataPath child(String childName) {
        if (childName.isEmpty() || childName.length() > MAX_NAME_LENGTH) {
            throw malformed(
                    toString(), "cannot have a child whose name is empty or over " + MAX_NAME_LENGTH + " characters");
        }
        DataPath child = new DataPath(this, childName);
        if (depth == MAX_DEPTH) {
            throw malformed(child.toString(), "is deeper than the limit of " + MAX_DEPTH);
        }
        return child;
    }

    /** The path without its last step; nothing for the root. */
    public Optional<DataPath> parent() {
        return Optional.ofNullable(parent);
    }

    /** Its last step; empty for the root. */
    public String name() {
        return name;
    }

    /** Its names from the root down, unmodifiable. */
    public List<String> steps() {
        String[] steps = new String[depth];
        for (DataPath at = this; at.parent != null; at = at.parent) {
            steps[at.depth - 1] = at.name;
        }
        return List.of(steps);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof DataPath that
                        && hash == that.hash
                        && name.equals(that.name)
                        && Objects.equals(parent, that.parent));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    /** What {@link #parse} reads. */
    @Override
    public String toString() {
        return steps().stream()
                .map(step -> step.replace("~", "~0").replace("/", "~1"))
                .collect(Collectors.joining("/", "/", ""));
    }

    private static IllegalArgumentException malformed(String pointer, String why) {
        String shown = pointer.length() > MAX_SHOWN ? pointer.substring(0, MAX_SHOWN) + "..." : pointer;
        return new IllegalArgumentException("The path \"" + shown + "\" " + why + ".");
    }
}
