package io.belfry.examples.sdn.console;

import io.belfry.examples.sdn.PathRepair;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Opens a maintenance window. */
@Service
@Command(scope = "sdn", name = "pause", description = "Holds this node's repairs back, so that a backlog grows.")
public final class PauseCommand implements Action {
    @Reference
    private PathRepair repair;

    @Override
    public @Nullable Object execute() {
        repair.setPaused(true);
        return null;
    }
}
