package io.belfry.shell.commands;

import io.belfry.api.data.DataPath;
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

    final DataPath path() {
        return arguments().dataPath(pointer);
    }
}
