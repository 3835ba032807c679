package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Removes a node. */
@Service
@Command(
        scope = "belfry",
        name = "data-delete",
        description = "Removes a node and all beneath it, and prints the revision.",
        detailedDescription = """
                Example:
                  belfry:data-delete operational /topology/core-1""")
public final class DataDeleteCommand extends PathCommand {
    @Override
    void run() throws InterruptedException {
        commit(transaction -> transaction.delete(store(), path()));
    }
}
