package io.belfry.tree.change;

import io.belfry.api.data.DataPath;
import io.belfry.tree.node.Delta;

/** A node that differs, and where it is. */
public record Difference(DataPath path, int depth, Delta delta) {
    public static Difference at(DataPath path, Delta delta) {
        return new Difference(path, path.steps().size(), delta);
    }

    Difference child(String name, Delta child) {
        return new Difference(path.child(name), depth + 1, child);
    }
}
