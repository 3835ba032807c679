package io.belfry.shell.commands;

import java.io.IOException;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Merges into a node. */
@Service
@Command(
        scope = "belfry",
        name = "data-merge",
        description = "Merges a value into a node, keeping the members that it lacks, and prints the revision.",
        detailedDescription = """
                Example:
                  belfry:data-merge operational /topology '{"core-1":{"up":true}}'""")
public final class DataMergeCommand extends PathCommand {
    @Argument(index = 2, name = "JSON", required = true, description = "The value, in single quotes or as @file")
    Object value = "";

    @Override
    void run() throws IOException, InterruptedException {
        Object json = arguments().value("The value", value);
        commit(transaction -> transaction.merge(store(), path(), json));
    }
}
