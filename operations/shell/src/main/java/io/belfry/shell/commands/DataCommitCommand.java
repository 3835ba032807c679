package io.belfry.shell.commands;

import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.shell.data.Operations;
import java.io.IOException;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Commits a transaction. */
@Service
@Command(
        scope = "belfry",
        name = "data-commit",
        description = "Commits puts, merges and deletes together, and prints the revision.",
        detailedDescription = """
                Example:
                  belfry:data-commit config '[{"op":"put","path":"/a/b","value":1},{"op":"delete","path":"/c"}]'""")
public final class DataCommitCommand extends StoreCommand {
    @Argument(
            index = 1,
            name = "JSON",
            required = true,
            description = "The operations, as an array in single quotes or @file")
    Object operations = "";

    @Override
    void run() throws IOException, InterruptedException {
        LogicalDatastoreType store = store();
        Object json = arguments().value("The transaction", operations);
        commit(transaction -> Operations.addTo(transaction, store, json));
    }
}
