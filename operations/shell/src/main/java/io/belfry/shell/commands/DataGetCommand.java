package io.belfry.shell.commands;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataSnapshot;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.model.internal.Text;
import java.util.concurrent.ExecutionException;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Prints a node. */
@Service
@Command(
        scope = "belfry",
        name = "data-get",
        description = "Prints a node as one line of JSON, or null where there is nothing.",
        detailedDescription = """
                It sees every commit that any member has acknowledged, and so needs a majority.

                Examples:
                  belfry:data-get operational /topology
                  belfry:data-get --local config /""")
public final class DataGetCommand extends PathCommand {
    @Option(name = "--local", description = "Read this member's replica as it is, which needs no other member")
    boolean local;

    @Override
    void run() throws InterruptedException, ExecutionException {
        LogicalDatastoreType store = store();
        DataPath path = path();
        DataSnapshot snapshot = data.snapshot(local);
        System.out.println(snapshot.read(store, path).map(Text::json).orElse("null"));
    }
}
