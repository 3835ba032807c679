package io.belfry.shell.commands;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.PathPattern;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Completion;

/** A command on one place in a data tree. */
abstract class PathCommand extends StoreCommand {
    @Argument(
            index = 1,
            name = "PATH",
            required = true,
            description = "A JSON Pointer such as /topology/core-1, or / for the root")
    @Completion(PathCompleter.class)
    Object pointer = "";

    final PathPattern pattern() {
        return PathPattern.of(arguments().dataPath(pointer));
    }

    /** Returns the path, refusing a {@code *}: it would be taken as a literal name, and look like a wildcard that matched nothing. */
    final DataPath path() {
        DataPath path = arguments().dataPath(pointer);
        if (path.steps().contains(PathPattern.ANY)) {
            throw new IllegalArgumentException(
                    "The path \"" + path
                            + "\" has a *, which only belfry:data-watch takes as any step. For a node of that name, use belfry:data-commit.");
        }
        return path;
    }
}
