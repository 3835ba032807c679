package io.belfry.shell.commands;

import io.belfry.api.data.DataTransaction;
import io.belfry.api.data.LogicalDatastoreType;
import java.util.function.Consumer;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.support.completers.StringsCompleter;

/** A command on one of the data trees. */
abstract class StoreCommand extends BelfryCommand {
    @Argument(index = 0, name = "STORE", required = true, description = "config or operational")
    @Completion(
            value = StringsCompleter.class,
            values = {"config", "operational"})
    String storeWord = "";

    final LogicalDatastoreType store() {
        return LogicalDatastoreType.parse(storeWord);
    }

    /** Commits, and prints the revision. */
    final void commit(Consumer<DataTransaction> writes) throws InterruptedException {
        DataTransaction transaction = data.broker().newTransaction();
        writes.accept(transaction);
        System.out.println(outcomeOf(transaction.commit()).revision());
    }
}
