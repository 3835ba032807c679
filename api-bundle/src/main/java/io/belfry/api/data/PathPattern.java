package io.belfry.api.data;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The nodes that a listener watches: a path in which {@code *} stands for any one step. Immutable. */
public final class PathPattern {
    /** The step that matches any name. */
    public static final String ANY = "*";

    private final DataPath path;

    private PathPattern(DataPath path) {
        this.path = path;
    }

    /**
     * Reads a pattern such as <code>/topology/nodes/&#42;</code>.
     *
     * @throws IllegalArgumentException as {@link DataPath#parse} does
     */
    public static PathPattern parse(String pattern) {
        return of(DataPath.parse(pattern));
    }

    /** The pattern with a path's steps. */
    public static PathPattern of(DataPath path) {
        return new PathPattern(requireNonNull(path, "path"));
    }

    /** Its steps from the root down, unmodifiable. */
    public List<String> steps() {
        return path.steps();
    }

    /** Whether a path is one of the watched nodes, and not just above or below one. */
    public boolean matches(DataPath candidate) {
        List<String> wanted = steps();
        List<String> names = candidate.steps();
        return wanted.size() == names.size()
                && IntStream.range(0, names.size())
                        .allMatch(step ->
                                wanted.get(step).equals(ANY) || wanted.get(step).equals(names.get(step)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PathPattern that && path.equals(that.path);
    }

    @Override
    public int hashCode() {
        return path.hashCode();
    }

    /** What {@link #parse} reads. */
    @Override
    public String toString() {
        return path.toString();
    }
}
