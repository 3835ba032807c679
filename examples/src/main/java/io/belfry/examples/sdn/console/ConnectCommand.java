package io.belfry.examples.sdn.console;

import io.belfry.api.data.Commit;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** The writer of the topology tree. */
@Service
@Command(scope = "sdn", name = "connect", description = "Records a link between two switches in the topology tree.")
public final class ConnectCommand implements Action {
    @Reference
    private DataBroker data;

    @Argument(index = 0, name = "one", required = true, description = "A switch")
    private String one = "";

    @Argument(index = 1, name = "other", required = true, description = "Another")
    private String other = "";

    /** Both ends in one transaction, so that no listener ever sees half a link. */
    @Override
    public @Nullable Object execute() throws InterruptedException, ExecutionException {
        Commit commit = data.newTransaction()
                .put(LogicalDatastoreType.OPERATIONAL, DataPath.of("topology", one, "links", other), Map.of("up", true))
                .put(LogicalDatastoreType.OPERATIONAL, DataPath.of("topology", other, "links", one), Map.of("up", true))
                .commit()
                .toCompletableFuture()
                .get();
        System.out.println("Committed as revision " + commit.revision());
        return null;
    }
}
