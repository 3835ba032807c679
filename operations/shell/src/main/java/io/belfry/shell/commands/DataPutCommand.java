package io.belfry.shell.commands;

import java.io.IOException;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Replaces a node. */
@Service
@Command(
        scope = "belfry",
        name = "data-put",
        description = "Replaces a node and all beneath it, and prints the revision.",
        detailedDescription = """
                Examples:
                  belfry:data-put operational /topology/core-1 '{"ports":48}'
                  belfry:data-put config /site/name '"north"'""")
public final class DataPutCommand extends PathCommand {
    @Argument(index = 2, name = "JSON", required = true, description = "The value, in single quotes or as @file")
    Object value = "";

    @Override
    void run() throws IOException, InterruptedException {
        Object json = arguments().value("The value", value);
        commit(transaction -> transaction.put(store(), path(), json));
    }
}
